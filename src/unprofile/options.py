"""Every setting of a rewrite, declared once for the library, the command, the API and the page."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.user_code import PREFIX, NamedFunction

DEFAULT_METHOD = "neutral"
#: This is where Ollama listens by default.
DEFAULT_LLM_URL = "http://127.0.0.1:11434/v1"
STRENGTHS = ("light", "standard", "strong")
FAILURE_ACTIONS = ("plain", "keep", "blank", "error")
CONTACT_KINDS = ("email", "handle", "phone")
FACT_KINDS = (
    *(*CONTACT_KINDS, "url", "name", "id", "place", "organisation", "date"),
    *("age", "gender", "family", "job", "health", "identity", "money", "legal", "secret"),
)
EVERY_KIND = "all"
MASKABLE = (*FACT_KINDS, EVERY_KIND)
MASK_STYLES = ("label", "numbered", "general")

#: Several names, as a sequence or with commas between them.
Names = str | Iterable[str]
PathName = str | os.PathLike[str]


def split_methods(methods: Any) -> tuple[str, ...]:
    """As `split_names`, but a function may be a name, and `python:` names keep their case."""
    names: list[str] = []
    for item in [methods] if isinstance(methods, str) or callable(methods) else methods:
        if isinstance(item, NamedFunction) or callable(item):
            names.append(item if isinstance(item, NamedFunction) else NamedFunction(item))
        elif isinstance(item, str):
            parts = filter(None, map(str.strip, item.split(",")))
            names += [part if part.startswith(PREFIX) else part.lower() for part in parts]
        else:
            raise InputError(
                f"A method is of type {type(item).__name__}.", "Give a name or a function."
            )
    return tuple(names)


def split_names(names: Names) -> tuple[str, ...]:
    items = [names] if isinstance(names, str) else names
    return tuple(part.strip().lower() for item in items for part in item.split(",") if part.strip())


@dataclass(frozen=True)
class Spec:
    """What an option takes, and where it can be set. Every option has a flag."""

    metavar: str
    help: str
    #: str, int, float, bool, Path, tuple (of strings), or `Names`.
    kind: Any = str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    #: A client of the server may set it. This is never true of a path or an address.
    api: bool = False
    #: Its label and its widget on the page: "menu", "segments" or "ticks".
    control: tuple[str, str] | None = None


def _option(default: Any, *spec: Any, secret: bool = False, **more: Any) -> Any:
    return field(default=default, repr=not secret, metadata={"spec": Spec(*spec, **more)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to hide, and how to reword. A list of names may be a sequence, or a string with commas.

    Args:
        method: The methods to apply, in order. A function that takes a list of strings and returns
            as many may stand for a name.
        strength: How much `neutral` changes: "light", "standard" or "strong".
        pivot: The languages that `backtranslate` goes through, tried in order.
        profile: The folder of a profile that `fit` made.
        mask: Hide only these kinds of fact and contact details. By default every kind is hidden.
        keep: Kinds of fact to leave as they are.
        mask_as: Write a "label" such as [name], a "numbered" one such as [name 1], or "general",
            vaguer words. The default is "general", or "label" if `mask` names kinds.
        terms: A file of your own words to mask, one a line. Those after `keep:` are left alone.
        find_names: List well-known names too among the facts that are left.
        seed: Makes the rewrite repeatable. Keep it secret, since it lets its holder test guesses
            at the originals.
        translator: The name or the folder of a translation model.
        beam: The width of the translator's beam.
        verify: Check the meaning of each translation.
        on_failure: If no candidate passes the checks, use "plain", "keep" the sentence, "blank"
            it, or raise an "error".
        check_meaning: Check what your own method writes, and fall back where it is unsound.
        llm: The language model, as its server names it.
        llm_url: The address of that server. The default is Ollama's on this machine.
        llm_remote: Let the text go to a model that runs on another machine.
        llm_timeout: The longest wait for an answer, in seconds.
        llm_prompt: A file that holds your own prompt.
        llm_tries: The most answers that are asked for one sentence.
        word_lists: For word-level methods, each class's file of words, as "CLASS=FILE".
        vectors: Word vectors: a word2vec or GloVe file, a spaCy pipeline or a model on the hub.
        synsem_vectors: Other word vectors, for Reddy and Knight's SynSem score.
        threshold: The least cosine similarity at which a word-level method swaps a word.
    """

    method: Any = _option(
        DEFAULT_METHOD, "M[,M...]", "Applied in order.", Names, control=("Method", "menu")
    )
    strength: str = _option(
        "standard", "S", "How much to change.", str, STRENGTHS, control=("Strength", "segments")
    )
    pivot: Names = _option(
        (), "L[,L...]", "Languages, tried in order.", Names, control=("Pivot language", "menu")
    )
    profile: PathName | None = _option(
        None, "DIR", "A profile made by `unprofile fit`.", Path, control=("Profile", "menu")
    )
    mask: Names = _option(
        (),
        "KIND[,KIND]",
        "Hide only these and contact details, as labels. Default: every kind, in vaguer words.",
        Names,
        MASKABLE,
        control=("Hide only", "ticks"),
    )
    keep: Names = _option((), "KIND", "Don't hide these.", Names, FACT_KINDS, api=True)
    mask_as: str | None = _option(
        None,
        "STYLE",
        "Write [name], [name 1], or vaguer words. Default: general, or label if kinds are named.",
        str,
        MASK_STYLES,
        control=("Hide as", "segments"),
    )
    terms: PathName | None = _option(
        None, "FILE", "Your own words to mask, one a line; after `keep:`, to leave alone.", Path
    )
    find_names: bool = _option(
        False, "", "List well-known names too among the facts that are left.", bool
    )
    seed: int | None = _option(
        None, "N", "Makes the rewrite repeatable. Keep it secret.", int, api=True, secret=True
    )
    translator: PathName | None = _option(None, "NAME|DIR", "A model's name or folder.", api=True)
    beam: int | None = _option(None, "N", "The beam's width.", int, bounds=(1, 16), api=True)
    verify: bool = _option(
        True, "", "Check each candidate's meaning. The paper doesn't.", bool, api=True
    )
    on_failure: str = _option(
        "plain", "ACTION", "What to do if no candidate passes.", str, FAILURE_ACTIONS, api=True
    )
    check_meaning: bool = _option(
        False, "", "Check what your own method writes, and fall back where it is unsound.", bool
    )
    llm: str | None = _option(None, "MODEL", "The language model, as its server names it.")
    llm_url: str | None = _option(None, "URL", f"Its server. Default: Ollama, {DEFAULT_LLM_URL}.")
    llm_remote: bool = _option(False, "", "Let the text go to a model off this machine.", bool)
    llm_timeout: float = _option(
        300.0,
        "SECONDS",
        "The longest wait for an answer. Default: 300.",
        float,
        bounds=(0.01, 86400),
    )
    llm_prompt: PathName | None = _option(None, "FILE", "Your own prompt.", Path)
    llm_tries: int = _option(
        3, "N", "The most answers a sentence. Default: 3.", int, bounds=(1, 16)
    )
    word_lists: tuple[str, ...] = _option(
        (), "CLASS=FILE", "A class's words, for word-level methods. Repeatable.", tuple
    )
    vectors: PathName | None = _option(
        None, "NAME|FILE", "Word vectors: a word2vec or GloVe file, spaCy pipeline or hub model."
    )
    synsem_vectors: PathName | None = _option(None, "NAME|FILE", "Other word vectors, for SynSem.")
    threshold: float | None = _option(
        None, "COSINE", "A word-level method's least similarity.", float, bounds=(-1, 1), api=True
    )

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            object.__setattr__(self, name, _checked(name, spec, getattr(self, name)))
        if not self.method:
            raise InputError("No method is named.", f"Name one, such as {DEFAULT_METHOD}.")
        if both := set(self.mask) & set(self.keep):
            raise InputError(f"{both.pop()!r} is both masked and kept.", "Choose one.")


#: The options that reach a language model, which `audit` takes too.
CHAT_OPTIONS = ("llm", "llm_url", "llm_remote", "llm_timeout")
SPECS: dict[str, Spec] = {option.name: option.metadata["spec"] for option in fields(Options)}


def require_choice(setting: str, value: object, allowed: Collection[str]) -> None:
    if value not in allowed:
        cause = Phrase("Unknown value {} for {}.", repr(value), Setting(setting))
        raise InputError(cause, f"Choose from: {', '.join(allowed)}.")


def require_between(setting: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        cause = Phrase("{} is {}.", Setting(setting), value)
        raise InputError(cause, f"Choose from {low} to {high}.")


def _checked(name: str, spec: Spec, value: Any) -> Any:
    """The value in the one form that can be compared, hashed and stored."""
    if name == "method":
        value = split_methods(value)
    elif spec.kind is Names:
        value = split_names(value)
    elif spec.kind is tuple:
        value = tuple(value)
    elif isinstance(value, os.PathLike):
        value = os.fspath(value)
    if name == "mask_as" and value is None:
        return None
    for choice in (value if spec.kind is Names else [value]) if spec.choices else ():
        require_choice(name, choice, spec.choices)
    if spec.bounds and value is not None:
        require_between(name, value, *spec.bounds)
    return value
