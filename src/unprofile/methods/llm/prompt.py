"""The prompt file: instructions, and then any examples as pairs of `IN:` and `OUT:` lines."""

import re
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.models.chat import Messages
from unprofile.options import PathName

DEFAULT_PROMPT = Path(__file__).with_name("prompt.txt")
MAX_PROMPT_BYTES = 100_000
_EXAMPLE_LINE = re.compile(r"^(IN|OUT):", re.MULTILINE)
_ROLES = {"IN": "user", "OUT": "assistant"}


def read_prompt(name: PathName | None) -> Messages:
    path = Path(name or DEFAULT_PROMPT).expanduser()
    fix = Phrase("Give {} a UTF-8 text file like {}.", Setting("llm_prompt"), DEFAULT_PROMPT)
    if not path.is_file():
        raise InputError(f"There is no prompt at {path}.", fix)
    if path.stat().st_size > MAX_PROMPT_BYTES:
        raise InputError(f"The prompt {path} is over {MAX_PROMPT_BYTES:,} bytes.", fix)
    try:
        instructions, *examples = _EXAMPLE_LINE.split(path.read_text("utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise InputError(f"The prompt {path} cannot be read ({error}).", fix) from None
    tags, texts = examples[::2], [text.strip() for text in [instructions, *examples[1::2]]]
    if not all(texts) or tags != ["IN", "OUT"] * (len(tags) // 2):
        cause = f"The prompt {path} must hold instructions, and an OUT: line after each IN: line."
        raise InputError(cause, fix)
    roles = ["system", *(_ROLES[tag] for tag in tags)]
    return [{"role": role, "content": text} for role, text in zip(roles, texts, strict=True)]
