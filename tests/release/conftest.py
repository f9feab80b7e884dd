import sys

import pytest

from unprofile.cli.app import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run `unprofile` in the test's folder. Gives the exit status, the output and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unprofile", *map(str, arguments)])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return run
