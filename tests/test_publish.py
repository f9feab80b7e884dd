import os
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from unprofile import InputError, publish
from unprofile.publish import atomic_output, beside, private_file, private_folder


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return save


def test_a_failure_leaves_the_old_file_and_nothing_else(saved, tmp_path):
    path = saved("out.csv", "old")
    with pytest.raises(RuntimeError), atomic_output(path, force=True) as partial:
        partial.write_text("half")
        raise RuntimeError
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["out.csv"])


def test_replacing_needs_force_and_keeps_permissions(saved):
    (path := saved("out.csv", "old")).chmod(0o600)
    with pytest.raises(InputError, match="force"), atomic_output(path):
        pass
    with atomic_output(path, force=True) as partial:
        assert partial.suffix == ".csv"
        partial.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_private_file_is_so_from_its_first_byte_and_whatever_it_replaces(saved):
    (path := saved("out.csv", "old")).chmod(0o666)
    with atomic_output(path, force=True, private=True) as partial:
        assert partial.stat().st_mode & 0o777 == 0o600
        partial.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_never_replaced_under_another_name(saved, tmp_path, link):
    link(source := saved("in.csv", "data"), other := tmp_path / "other.csv")
    with (
        pytest.raises(InputError, match="is an input"),
        atomic_output(other, force=True, inputs=[source]),
    ):
        pass


def test_an_inputs_folder_is_never_replaced_under_another_spelling(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "Data").symlink_to("data")
    # On macOS, resolving a path leaves its capitals as they were typed.
    monkeypatch.setattr(Path, "resolve", Path.absolute)
    with pytest.raises(InputError, match="one inside the other"):
        publish.refuse_inputs(tmp_path / "Data", [tmp_path / "data" / "in.csv"])


def test_a_private_folder_closes_what_is_in_it_and_nothing_else(saved, tmp_path, caplog):
    folder = private_folder(tmp_path / "release" / "private")
    assert folder.stat().st_mode & 0o777 == 0o700
    (folder / "old").mkdir()
    key, outside = saved("release/private/old/key.json", "{}"), saved("public.csv", "rows")
    (folder / "link").symlink_to(outside)
    (folder / "loop").symlink_to("loop")
    for path in (paths := [folder, key.parent, key, outside]):
        path.chmod(0o755)
    assert private_folder(folder) == folder and not caplog.text
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o700, 0o600, 0o755]
    with pytest.raises(InputError, match="Can't write in"):
        private_folder(outside)


def test_a_disk_that_keeps_no_permissions_is_named_once(saved, tmp_path, monkeypatch, caplog):
    (key := saved("key.json", "{}")).chmod(0o644)
    monkeypatch.setattr(Path, "chmod", lambda *_: None)
    private_folder(tmp_path)
    private_file(key)
    assert caplog.text.count(f"may be able to read the private files in {tmp_path},") == 1


def test_a_macos_disk_that_ignores_owners_is_not_private(monkeypatch):
    mounts = b"/dev/disk3s1 on / (apfs, local)\n/dev/disk4 on /Volumes/My (2) (exfat, noowners)\n"
    monkeypatch.setattr("subprocess.run", lambda call, **_: CompletedProcess(call, 0, mounts))
    assert publish._restrict_on_macos(Path("/Users/ann/key.json"))
    assert not publish._restrict_on_macos(Path("/Volumes/My (2)/key.json"))


@pytest.mark.parametrize("name", ["nul.csv", "Aux", "com1 .txt", "10:30.csv", "a?/b.csv", "out."])
def test_a_name_that_windows_reserves_is_refused_there(tmp_path, monkeypatch, name):
    monkeypatch.setattr(publish, "_ON_WINDOWS", True)
    with pytest.raises(InputError, match="Windows doesn't allow"), atomic_output(tmp_path / name):
        pass
    with atomic_output(tmp_path / "console" / ".." / "null.csv") as partial:
        partial.write_text("rows")
    assert os.listdir(tmp_path) == ["null.csv"]


@pytest.mark.parametrize("letter", "é語😀")
def test_a_long_name_is_cut_between_characters(tmp_path, letter):
    for padding in range(4):
        name = letter * (240 // len(letter.encode())) + "x" * padding + ".csv"
        assert name.endswith(beside(tmp_path / name, "lock").name.removeprefix(".lock."))


def test_a_file_that_is_held_open_is_waited_for_and_then_named(saved, tmp_path, monkeypatch):
    path, refusals, replace = saved("out.csv", "old"), [PermissionError] * 5, os.replace

    def held(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(publish, "_RENAME_WAITS", (0, 0))
    with (
        pytest.raises(InputError, match="open in another program"),
        atomic_output(path, force=True) as partial,
    ):
        partial.write_text("new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["out.csv"])
    with atomic_output(path, force=True) as partial:
        partial.write_text("new")
    assert path.read_text() == "new"


def test_a_second_writer_is_turned_away(tmp_path):
    with atomic_output(path := tmp_path / "new" / "out.csv") as partial:
        partial.write_text("first")
        with pytest.raises(InputError, match="Another run"), atomic_output(path, force=True):
            pass
    assert path.read_text() == "first"


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with (
        pytest.raises(InputError, match="already exists"),
        atomic_output(tmp_path / "o") as partial,
    ):
        partial.write_text("ours")
        (tmp_path / "o").write_text("theirs")
    assert (tmp_path / "o").read_text() == "theirs"


def test_a_pipe_is_written_to_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_output(pipe) as partial:
        partial.write_text("rows")
    assert (os.read(reader, 9), pipe.is_fifo()) == (b"rows", True)
    os.close(reader)
