"""Method names, and where each one's code lives."""

from dataclasses import dataclass
from importlib import import_module

from unprofile.errors import InputError
from unprofile.methods.base import Method
from unprofile.methods.options import Options


@dataclass(frozen=True)
class Entry:
    #: A module of this package with `build(name, options) -> Method`, imported on first use.
    module: str
    summary: str
    #: Only these methods are ever handed a row's true labels.
    reads_labels: bool = False
    #: It reproduces a paper and checks nothing of the meaning, so it is never recommended.
    is_baseline: bool = False


def _paper(module: str, summary: str) -> Entry:
    return Entry(module, f"Deviyani: {summary}", reads_labels=True, is_baseline=True)


def _trained(summary: str, reads_labels: bool = True) -> Entry:
    return Entry("trained", summary, reads_labels, is_baseline=True)


METHODS = {
    "neutral": Entry("neutral", "plain, then merge wordings; with a profile, steer them"),
    "plain": Entry("plain", "style rules, no neural model"),
    "backtranslate": Entry("backtranslate", "Adelani et al.: to a pivot language and back"),
    "random": _paper("word_lists", "swap listed words for random ones of the target class"),
    "removal": _paper("word_lists", "delete listed words"),
    "sim": _paper("word_lists", "swap listed words for the most similar of the target class"),
    "sim50": _paper("word_lists", "sim, above similarity 0.5"),
    "sim60": _paper("word_lists", "sim, above similarity 0.6"),
    "sim70": _paper("word_lists", "sim, above similarity 0.7"),
    "glove": _paper("reddy_knight", "Reddy & Knight's substitution with GloVe vectors"),
    "glove-task": _paper("reddy_knight", "glove, with the task constraint"),
    "word2vec": _paper("reddy_knight", "Reddy & Knight's substitution with word2vec vectors"),
    "word2vec-task": _paper("reddy_knight", "word2vec, with the task constraint"),
    "cae": _trained("Shen et al.: an autoencoder with cross-aligned discriminators"),
    "bst": _trained("Prabhumoye et al.: style decoders over a translation encoder"),
    "unmt": _trained("Lample et al.: denoising with online back-translation"),
    "dls": _trained("He et al.: a variational bound with language-model priors"),
    "tag-gen": _trained("Madaan et al.: a tagger and a generator"),
    "adv": _trained("Xu et al.: back-translation against an adversary", reads_labels=False),
    "smdsp": _trained("Xu et al.: back-translation under a fairness risk", reads_labels=False),
}
#: The methods whose `fit` trains a network, which takes minutes.
TRAINED = tuple(name for name, entry in METHODS.items() if entry.module == "trained")


def find_method(name: str) -> Entry:
    if name not in METHODS:
        raise InputError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def build_method(name: str, options: Options) -> Method:
    return import_module(f"unprofile.methods.{find_method(name).module}").build(name, options)
