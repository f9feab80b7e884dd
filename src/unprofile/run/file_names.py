"""Take people out of the names of files and folders."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from unprofile.facts.finder import Finder
from unprofile.run.known import Known
from unprofile.run.roles import mask_pieces
from unprofile.tables.formats import is_gzip_name
from unprofile.tables.pieces import Role
from unprofile.text.edits import Edit, apply_edits
from unprofile.text.fact import Fact
from unprofile.text.identifiers import Span, outermost

_REPEATED = re.compile(r"([^\W_]+-[^\W_]{3,})(?:[ _.-]+\1(?![^\W_]))+")


def names_in(paths: Iterable[Path], finder: Finder, known: Known) -> dict[Path, list[Fact]]:
    """What each relative path tells of someone, at its places in `path.as_posix()`."""
    stems = {path: _split(path)[0].split("/") for path in paths}
    parts = sorted({part for stem in stems.values() for part in stem})
    masked = mask_pieces(finder, parts, [Role.NAME] * len(parts), [None] * len(parts))
    lone = known.name_words()
    spans = {
        part: [Span(*found[:3]) for found in (*known.find(part), *lone.find(part))]
        + [Span(fact.start, fact.end, fact.kind) for fact in result.concealed]
        for part, result in zip(parts, masked, strict=True)
    }
    found: dict[Path, list[Fact]] = {}
    for path, stem in stems.items():
        found[path], at = [], 0
        for part in stem:
            found[path] += [
                Fact(at + a, at + b, part[a:b], kind) for a, b, kind in outermost(spans[part])
            ]
            at += len(part) + 1
    return found


def safe_paths(
    names: Mapping[Path, list[Fact]],
    stand_in: Callable[[Path, Fact], str],
    reserved: Iterable[str] = (),
) -> dict[Path, Path]:
    """For each path, one that has stand-ins for its `names`, and that no other has."""
    found, taken = {}, set(reserved)
    for path, facts in names.items():
        stem, suffix = _split(path)
        edits = [Edit(f.start, f.end, f.text, stand_in(path, f), "") for f in facts]
        # "P03 Anita Patel" is one person.
        name = stem = _REPEATED.sub(r"\1", apply_edits(stem, edits)) if edits else stem
        number = 1
        # Windows and macOS take names that differ only in case for one.
        while (name + suffix).lower() in taken:
            name = f"{stem} ({(number := number + 1)})"
        taken.add((name + suffix).lower())
        found[path] = Path(name + suffix)
    return found


def _split(path: Path) -> tuple[str, str]:
    suffix = "".join(path.suffixes[-2 if is_gzip_name(path) else -1 :])
    return path.as_posix().removesuffix(suffix), suffix
