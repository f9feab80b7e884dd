import os

import pytest

from unprofile import InputError
from unprofile.publish import atomic_output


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
