"""Take people out of the names of files and folders."""

from collections.abc import Callable, Iterable
from pathlib import Path

from unprofile.facts.finder import Finder
from unprofile.run.known import Known
from unprofile.run.roles import mask_pieces
from unprofile.tables.formats import is_gzip_name
from unprofile.tables.pieces import Role
from unprofile.text.edits import Edit, apply_edits
from unprofile.text.identifiers import Span, outermost


def safe_paths(
    paths: Iterable[Path], finder: Finder, known: Known, stand_in: Callable[[str, str], str]
) -> dict[Path, Path]:
    """For each relative path, one that names nobody. `stand_in` is given a kind and its words."""
    named = {path: _stems(path) for path in paths}
    stems = sorted({stem for parts, _ in named.values() for stem in parts})
    masked = mask_pieces(finder, stems, [Role.NAME] * len(stems), [None] * len(stems))
    new = {}
    for stem, result in zip(stems, masked, strict=True):
        spans = [Span(*found[:3]) for found in known.find(stem)]
        spans += [Span(fact.start, fact.end, fact.kind) for fact in result.concealed]
        edits = [
            Edit(a, b, stem[a:b], stand_in(kind, stem[a:b]), "") for a, b, kind in outermost(spans)
        ]
        new[stem] = apply_edits(stem, edits)
    found: dict[Path, Path] = {}
    taken: set[str] = set()
    for path, (parts, suffix) in named.items():
        name = base = "/".join(new[part] for part in parts)
        number = 1
        # Windows and macOS take names that differ only in case for one.
        while (name + suffix).lower() in taken:
            name = f"{base} ({(number := number + 1)})"
        taken.add((name + suffix).lower())
        found[path] = Path(name + suffix)
    return found


def _stems(path: Path) -> tuple[list[str], str]:
    suffix = "".join(path.suffixes[-2 if is_gzip_name(path) else -1 :])
    return [*path.parts[:-1], path.name.removesuffix(suffix)], suffix
