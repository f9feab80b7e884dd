import pytest
from typer.testing import CliRunner

from unprofile import InputError
from unprofile.cli.app import app
from unprofile.models import store


@pytest.fixture
def checkpoint(empty_cache, tmp_path, monkeypatch):
    def convert(source, kind, checkpoint, draft):
        draft.mkdir()
        (draft / "model.bin").write_bytes(bytes(2_000_000))

    monkeypatch.setattr(store, "_convert", convert)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        (tmp_path / "mine" / name).write_text('{"model_type": "bert"}')
    return tmp_path / "mine"


def models(*arguments):
    return CliRunner().invoke(app, ["models", *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize("removal", [["mine"], ["--all", "--downloads"]])
def test_fetch_list_and_remove(checkpoint, removal):
    assert models("list") == ""
    models("fetch", "mine")
    assert models().split() == ["encoder", "2", "MB", str(checkpoint)]
    models("remove", *removal)
    assert models("list") == ""
    assert (checkpoint / "model.safetensors").exists()


@pytest.mark.parametrize("arguments", [["mine", "other/model"], [], ["mine", "--all"]])
def test_a_wrong_removal_removes_nothing(checkpoint, arguments):
    models("fetch", "mine")
    with pytest.raises(InputError):
        models("remove", *arguments)
    assert str(checkpoint) in models("list")


def test_a_model_of_another_kind_is_refused(checkpoint):
    (checkpoint / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match="of type gpt2"):
        models("fetch", "mine")
