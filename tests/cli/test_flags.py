"""An option is declared once, and only the command speaks of flags."""

import re
from pathlib import Path

import typer.main

import unprofile
from unprofile.cli.app import app
from unprofile.cli.flags import with_flags
from unprofile.errors import InputError, Phrase, Setting
from unprofile.web.problems import for_page

SOURCE = Path(unprofile.__file__).parent


def flags_of(command):
    own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


FLAGS = flags_of(typer.main.get_command(app))


def test_no_file_below_the_command_names_a_flag():
    named = [
        f"{path.relative_to(SOURCE)}: {flag}"
        for path in SOURCE.rglob("*")
        if path.suffix in (".py", ".js", ".html") and not path.is_relative_to(SOURCE / "cli")
        for flag in re.findall(r"(?<![\w-])(?<!var\()--[a-z][a-z-]+", path.read_text("utf-8"))
        if flag in FLAGS
    ]
    assert named == []


def test_every_setting_that_a_message_names_has_a_flag():
    code = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    names = set(re.findall(r'\bSetting\("(\w+)"', code))
    assert {"resume", "drop"} <= names
    assert {with_flags(Setting(name)) for name in names} - FLAGS == set()


def test_each_shell_words_its_own_advice():
    fix = Phrase("Use {} or {}.", Setting("drop"), Setting("chunk_size", 5))
    error = InputError("It is {too} big.", fix)
    assert str(error) == "It is {too} big. Use `drop` or `chunk_size=5`."
    assert with_flags(error) == "It is {too} big. Use --drop or --chunk-size 5."
    assert for_page(error).endswith("Use “Leave out” or the command’s option “chunk size: 5”.")
