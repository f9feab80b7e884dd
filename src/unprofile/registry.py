"""Every method, and all that the command, the server, the runner and `fit` know of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from unprofile.errors import InputError
from unprofile.extras import RESEARCH, TRANSLATE, require_extra
from unprofile.facts.policy import Policy
from unprofile.methods.base import Method
from unprofile.models import defaults, store
from unprofile.options import CHAT_OPTIONS, Options
from unprofile.user_code import PREFIX, installed_methods


@dataclass(frozen=True)
class Entry:
    #: A module with `build(name, options) -> Method`, imported on first use.
    module: str
    summary: str
    #: The fields of `Options` that it reads, besides those that every method gets.
    options: tuple[str, ...] = ()
    #: The options that name its models. A server that is started with one offers the method.
    loaded_by: tuple[str, ...] = ()
    #: Its name on the page, and a line about it.
    title: str = ""
    hint: str = "A research baseline. Do not rely on it for privacy."
    #: A module with `learn(corpus, folder, seed)`, which writes its part of a profile.
    learner: str | None = None
    #: The encoders that it loads by default.
    models: tuple[str, ...] = ()
    #: How many texts make a batch of some seconds' work.
    batch_texts: int = 256
    #: It takes a good part of a second a sentence, so a server gives it short turns.
    is_slow: bool = False
    #: Only these methods are ever handed a row's true labels.
    reads_labels: bool = False
    #: It reproduces a paper and checks nothing of the meaning, so it is never recommended.
    is_baseline: bool = False
    #: It merges wordings, and so also says "partner" and "parent" where those kinds are not hidden.
    merges_roles: bool = False
    #: Its `fit` trains a network, which takes minutes.
    is_trained: bool = False
    #: What its `fit` needs besides labelled text.
    needs_task: bool = False
    needs_vectors: bool = False
    #: An option that it cannot run without.
    needs_option: str | None = None
    #: Where methods share a module: the function to call in place of `build`, and its keywords.
    builder: str = "build"
    arguments: Mapping[str, object] = field(default_factory=dict)

    @property
    def takes_profile(self) -> bool:
        return "profile" in self.options


def _lexical(module: str, summary: str, *options: str, **needs: bool) -> Entry:
    return Entry(
        module,
        f"Deviyani: {summary}",
        ("profile", "word_lists", *options),
        learner="unprofile.research.lexical.learning",
        reads_labels=True,
        is_baseline=True,
        needs_task=needs.get("task", False),
        needs_vectors=needs.get("vectors", False),
    )


def _listed(builder: str, summary: str, *options: str, **arguments: float) -> Entry:
    entry = _lexical("unprofile.research.lexical.word_lists", summary, *options)
    return replace(entry, builder=builder, arguments=arguments)


def _similar(summary: str, **arguments: float) -> Entry:
    return _listed("build_similar", summary, *_SIMILARITY, **arguments)


def _substituted(summary: str, **needs: bool) -> Entry:
    module = "unprofile.research.lexical.reddy_knight"
    entry = _lexical(module, summary, *_SIMILARITY, "synsem_vectors", **needs)
    return replace(entry, arguments=needs)


def _trained(summary: str, reads_labels: bool = True) -> Entry:
    return Entry(
        "unprofile.research.trained",
        summary,
        ("profile",),
        reads_labels=reads_labels,
        is_baseline=True,
        is_trained=True,
    )


_SIMILARITY = ("vectors", "threshold")
METHODS = {
    "neutral": Entry(
        "unprofile.methods.neutral",
        "plain, then merge wordings; with a profile, steer them",
        options=("strength", "profile"),
        title="Neutral wording",
        hint="Evens out style, and prefers common words.",
        learner="unprofile.methods.neutral.learning",
        models=(defaults.DEFAULT_MASKED_LM,),
        merges_roles=True,
    ),
    "plain": Entry(
        "unprofile.methods.plain",
        "style rules, with no download",
        title="Plain style",
        hint="Evens out spelling and style by fixed rules.",
        merges_roles=True,
    ),
    "none": Entry(
        "unprofile.methods.none",
        "only mask",
        title="Masks only",
        hint="Changes no wording.",
    ),
    "backtranslate": Entry(
        "unprofile.methods.backtranslate",
        "Adelani et al.: to a pivot language and back",
        options=("pivot", "translator", "beam", "verify", "on_failure"),
        loaded_by=("pivot", "translator"),
        title="Back-translation",
        hint="To the pivot language and back. Slower.",
        models=(defaults.DEFAULT_EMBEDDER, defaults.DEFAULT_ENTAILMENT),
        is_slow=True,
    ),
    "llm": Entry(
        "unprofile.methods.llm",
        "ask your own language model for plain wording, and check each answer",
        options=(*CHAT_OPTIONS, "llm_prompt", "llm_tries", "profile", "on_failure"),
        loaded_by=("llm", "llm_url", "llm_remote", "llm_prompt"),
        title="Language model",
        hint="Your own model rewords it, and each answer is checked. Slower.",
        learner="unprofile.methods.neutral.learning",
        models=(defaults.DEFAULT_EMBEDDER, defaults.DEFAULT_ENTAILMENT),
        batch_texts=32,
        is_slow=True,
        merges_roles=True,
        needs_option="llm",
    ),
    "random": _listed("build_random", "swap listed words for random ones of the target class"),
    "removal": _listed("build_removal", "delete listed words"),
    "sim": _similar("swap listed words for the most similar of the target class"),
    "sim50": _similar("sim, above similarity 0.5", threshold=0.5),
    "sim60": _similar("sim, above similarity 0.6", threshold=0.6),
    "sim70": _similar("sim, above similarity 0.7", threshold=0.7),
    "glove": _substituted("Reddy & Knight's substitution with GloVe vectors"),
    "glove-task": _substituted("glove, with the task constraint", task=True),
    "word2vec": _substituted("Reddy & Knight's substitution with word2vec vectors", vectors=True),
    "word2vec-task": _substituted("word2vec, with the task constraint", task=True, vectors=True),
    "cae": _trained("Shen et al.: an autoencoder with cross-aligned discriminators"),
    "bst": _trained("Prabhumoye et al.: style decoders over a translation encoder"),
    "unmt": _trained("Lample et al.: denoising with online back-translation"),
    "dls": _trained("He et al.: a variational bound with language-model priors"),
    "tag-gen": _trained("Madaan et al.: a tagger and a generator"),
    "adv": _trained("Xu et al.: back-translation against an adversary", reads_labels=False),
    "smdsp": _trained("Xu et al.: back-translation under a fairness risk", reads_labels=False),
}
#: This entry stands for any function of the user's, and any installed package's method.
PLUGGED_IN = Entry(
    "unprofile.methods.plugged_in",
    "your own function",
    options=("check_meaning", "on_failure"),
    hint="From an installed package.",
)
#: This method needs no download, so a server always offers it, and other wordings start from it.
BASIC_METHOD = "plain"
#: What `compare` runs to show the cost of reading labels, when no named method reads them.
LABEL_READING_EXAMPLE = "sim60"
TRAINED = tuple(name for name, entry in METHODS.items() if entry.is_trained)
#: These trainers are run by `fit` only on request. Each key says what is trained.
_TRAINERS = {
    "word vectors": "unprofile.research.vectors.training:train_vectors",
    "a baseline": "unprofile.research.trained.session:Training",
}


def find_method(name: str) -> Entry:
    if name in METHODS:
        return METHODS[name]
    if name.startswith(PREFIX) or name in installed_methods():
        return PLUGGED_IN
    known = ", ".join([*METHODS, *installed_methods(), f"{PREFIX}FILE.py:FUNCTION"])
    raise InputError(f"Unknown method {name!r}.", f"Choose from: {known}.")


def find_trainer(subject: str) -> Any:
    require_extra(RESEARCH, f"Training {subject}")
    return resolve_name(_TRAINERS[subject])


def require_extras(chain: Iterable[str]) -> None:
    """Refuse methods that lack their libraries, before any other has downloaded its models."""
    for name in chain:
        entry = find_method(name)
        if entry.is_trained:
            require_extra(RESEARCH, f"The method {name}")
        elif "translator" in entry.options:
            # A translator that is converted runs without torch.
            if not any(model.kind == "translator" for model in store.stored_models()):
                require_extra(TRANSLATE, f"The method {name}")


def build_method(name: str, options: Options) -> Method:
    entry = find_method(name)
    return getattr(import_module(entry.module), entry.builder)(name, options, **entry.arguments)


def policy_of(options: Options) -> Policy:
    """What a run hides. A paper's comparison system is shown the text as the paper showed it."""
    entries = [find_method(name) for name in options.method]
    return Policy.of(
        options,
        is_reproduction=all(entry.is_baseline for entry in entries),
        merges_roles=any(entry.merges_roles for entry in entries),
    )


def is_slow(chain: Iterable[str]) -> bool:
    return any(find_method(name).is_slow for name in chain)


def reads(chain: Iterable[str], option: str) -> bool:
    """Whether any of these methods reads the field `option` of `Options`."""
    return any(option in find_method(name).options for name in chain)


def readers_of(option: str) -> list[str]:
    """The methods that read the field `option` of `Options`; none, if it is for every method."""
    return [name for name, entry in METHODS.items() if option in entry.options]


def first_to_read(option: str) -> str:
    """The method that an option brings in, when none that is named reads it."""
    return readers_of(option)[0]


def default_models() -> list[str]:
    """The encoders that the methods download by default."""
    return list(dict.fromkeys(model for entry in METHODS.values() for model in entry.models))
