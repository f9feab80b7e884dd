"""Which of the audit's models are at hand, since a server downloads nothing."""

from unprofile.audit.attack.attackers import OUTSIDE_PROBE
from unprofile.audit.cost.metrics import DEFAULT_SIMILARITY
from unprofile.audit.cost.wordnet import find_wordnet
from unprofile.models import hub, store
from unprofile.models.defaults import DEFAULT_ENTAILMENT
from unprofile.models.judges import PUBLISHED_JUDGE, trained_judge_folder
from unprofile.withholding.guide import GUIDE_MODELS

_ATTACKING = (*GUIDE_MODELS, OUTSIDE_PROBE)
_JUDGING = {"similarity": DEFAULT_SIMILARITY, "entailment": DEFAULT_ENTAILMENT}


def can_attack_neurally() -> bool:
    return all(map(_is_cached, _ATTACKING))


def missing_measures(asked: bool, neural: bool) -> list[str]:
    """What the report will lack. `neural` is whether the models that were `asked` for will run."""
    lacking = []
    if not neural:
        why = f" Their models are missing. {_fetch(*_ATTACKING)}" if asked else ""
        lacking.append(f"Meaning and grammar won't be scored, and only n-grams will attack.{why}")
    for name, model in _JUDGING.items():
        if neural and not _is_cached(model):
            lacking.append(f"The report can't score {name}. {_fetch(model)}")
    if neural and not (trained_judge_folder().exists() or _is_cached(PUBLISHED_JUDGE)):
        lacking.append("The report can't score grammar, as no judge has been trained here.")
    if find_wordnet() is None:
        lacking.append("Without WordNet, the report's METEOR score will be a little low.")
    return lacking


def _is_cached(model: str) -> bool:
    return bool(store.find(model, "encoder") or hub.cached_snapshot(model))


def _fetch(*models: str) -> str:
    return f"To mend that, run: unprofile models fetch {' '.join(models)}"
