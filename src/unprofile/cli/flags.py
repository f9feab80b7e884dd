"""How the command words the settings that errors and notices name."""

from unprofile.errors import Setting, worded

_FLAG_NAMES = {"word_lists": "word-list", "columns": "column", "labels": "label-column"}


def as_flag(setting: Setting) -> str:
    name = _FLAG_NAMES.get(setting.name, setting.name.replace("_", "-"))
    if setting.value is None or isinstance(setting.value, bool):
        return f"--no-{name}" if setting.value is False else f"--{name}"
    return f"--{name} {setting.value}"


def with_flags(message: object) -> str:
    return worded(message, as_flag)
