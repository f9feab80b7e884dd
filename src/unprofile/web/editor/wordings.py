"""Other wordings of one sentence, which say what it says.

Each starts from the sentence with its facts hidden and the author's edits made, so that no wording
can bring back what was taken out.
"""

from dataclasses import replace

from unprofile.facts.finder import Finder
from unprofile.options import FACT_KINDS, Options
from unprofile.registry import find_method, reads
from unprofile.result import Status
from unprofile.text.edits import apply_edits
from unprofile.web.editor.draft import Action, EditedText, read_again
from unprofile.web.editor.menus import Option
from unprofile.web.editor.own_edits import overlay
from unprofile.web.editor.spans import moved
from unprofile.web.editor.view import sentence_place
from unprofile.web.engine import Engine
from unprofile.web.offer import Offer

# "Strong" makes words more general, which says less.
_STRENGTHS = ("light", "standard")


def quick_sources(offer: Offer, options: Options) -> dict[str, Options]:
    sources = {"As you wrote it, with its facts hidden": replace(options, method="none")}
    for name in offer.methods:
        entry = find_method(name)
        # A profile steers by adding tone, and a paper's system checks nothing.
        usual = replace(options, method=name, profile=None)
        if reads([name], "strength"):
            sources |= {f"{entry.title}, {s}": replace(usual, strength=s) for s in _STRENGTHS}
        elif entry.title and not (entry.is_slow or entry.is_baseline):
            sources[entry.title] = usual
    return sources


def wordings(
    engine: Engine, draft: EditedText, number: int, sources: dict[str, Options]
) -> list[Option]:
    edits = overlay(draft.masking, draft.own)
    later = read_again(draft, edits, [], Finder())
    start, end = moved(sentence_place(draft, edits, number), later.edits)
    sentence = apply_edits(later.text, later.edits)[start:end].strip()
    final, (start, end) = draft.final, sentence_place(draft, draft.edits, number)
    present = final[start:end].strip()
    found: dict[str, Option] = {}
    for title, options in sources.items():
        (result,) = engine.rewriter(replace(options, keep=FACT_KINDS)).rewrite([sentence])
        if present not in ("", result.text) and result.status is not Status.FALLBACK:
            typed = final[:start] + final[start:end].replace(present, result.text) + final[end:]
            found.setdefault(result.text, Option(title, Action(typed=typed), result.text))
    return list(found.values())
