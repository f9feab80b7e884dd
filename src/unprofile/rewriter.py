"""The public entry: hide, set aside what no method can handle, run the chain, list what is left."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.turns import Turn
from unprofile.hiding.shield import is_intact, uncover
from unprofile.methods.base import Row
from unprofile.models.defaults import DEFAULT_MASKED_LM
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.registry import build_method, find_method, policy_of, require_extras
from unprofile.result import Rewrite, Rewrites, Status
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit, compose_edits, place_before
from unprofile.text.normal_form import normalise
from unprofile.text.repair import repairs
from unprofile.text.spans import has_prose

if TYPE_CHECKING:
    from unprofile.facts.finder import Finder

MAX_TEXT_LENGTH = 5_000_000
NOT_ENGLISH = "not English"
ONLY_CASE = "only case or spacing changed"
DAMAGED_MASK = "the method damaged a mask or a kept term"
# What R, pandas, SQL, spreadsheets and people write where there is no answer.
_MISSING_MARKS = frozenset(
    ["na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "nil", "none"]
)
LABEL_WARNING = (
    "Reading each row's true label raises the leak: an attacker who knows the method learns the "
    "label from the edits. Use this to reproduce the paper, never to release text."
)


class Rewriter:
    """Load the models once, and then rewrite any number of texts.

    Args:
        options: What to hide, and how to reword.
        **settings: Fields of `Options`, which overrule those of `options`.
    """

    def __init__(self, options: Options | None = None, **settings: Any) -> None:
        # The hider's patterns take a moment to compile, and `import unprofile` need not wait for
        # that.
        from unprofile.hiding.hider import Hider

        self.options = replace(options or Options(), **settings)
        self._entries = [find_method(name) for name in self.options.method]
        require_extras(self.options.method)
        self._methods = [build_method(name, self.options) for name in self.options.method]
        models = [model for entry in self._entries for model in entry.models]
        self._hider = Hider(policy_of(self.options), has_model=DEFAULT_MASKED_LM in models)
        self._secret = _secret_from(self.options.seed)
        self._warned_of_labels = False

    def reseeded(self, seed: int | None) -> "Rewriter":
        """Return a rewriter that shares these loaded models and has another seed.

        Args:
            seed: The new seed. None draws a fresh one.
        """
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.options, twin._secret = replace(self.options, seed=seed), _secret_from(seed)
        return twin

    def __getstate__(self) -> tuple[Options, bytes]:
        """A pickle holds the settings and the secret. Its models are loaded again."""
        return self.options, self._secret

    def __setstate__(self, state: tuple[Options, bytes]) -> None:
        Rewriter.__init__(self, state[0])
        self._secret = state[1]

    def __call__(
        self, batch: Mapping[str, Any], column: str = "text", author: str | None = None
    ) -> dict[str, Any]:
        """Rewrite one column of a batch or of one example, as `datasets.map` expects.

        Args:
            batch: The columns, by name.
            column: The name of the column that holds the text.
            author: The name of the column that says who wrote each text.
        """
        if not isinstance(batch, Mapping):
            raise InputError(
                "A rewriter is called with a batch of columns.", "For texts, use .rewrite."
            )
        if missing := [name for name in (column, author) if name and name not in batch]:
            fix = f"Pass fn_kwargs={{'column': NAME}} with one of: {', '.join(batch)}."
            raise InputError(f"The batch has no column {missing[0]!r}.", fix)
        if is_single := batch[column] is None or isinstance(batch[column], str):
            batch = {name: [batch[name]] for name in (column, author) if name}
        values = values_of(batch[column])
        results = self.rewrite(values, authors=batch[author] if author else None)
        texts = [None if is_missing(v) else r.text for v, r in zip(values, results, strict=True)]
        return {column: texts[0] if is_single else texts}

    @property
    def details(self) -> dict[str, str]:
        """Facts for a summary, such as the translator in use."""
        return {k: v for method in self._methods for k, v in getattr(method, "details", {}).items()}

    @property
    def finder(self) -> "Finder":
        return self._hider.finder

    def rewrite(
        self,
        texts: Iterable[str | None],
        *,
        authors: Iterable[object] | None = None,
        labels: Iterable[object] | None = None,
        task_labels: Iterable[object] | None = None,
        documents: Iterable[object] | None = None,
    ) -> list[Rewrite]:
        """Return one result for each text, in order.

        Args:
            texts: A list or a column of texts. Missing values (None, NaN) count as empty texts.
            authors: Who wrote each text. Each author, and not each text, gets one random draw.
            labels: For word-level methods, each text's true class. It raises the leak.
            task_labels: For word-level methods, each text's task label.
            documents: The document of each text. Texts of one document share their names and their
                masks' numbers, and each is read after the one before it, which it may answer.
        """
        originals = [_as_text(value, number) for number, value in enumerate(values_of(texts), 1)]
        author_of = _aligned(authors, len(originals), "authors")
        label_of = _aligned(labels, len(originals), "labels")
        task_of = _aligned(task_labels, len(originals), "task labels")
        turns = _turns(documents, originals)
        if labels is not None:
            self._admit_labels()

        docs, results = self._hide(originals, turns)
        masked, active = list(results), []
        for index, result in enumerate(results):
            if skipped := _set_aside(result, docs[index]):
                results[index] = skipped
            elif not ((turn := turns[index]) and turn.is_spared):
                active.append(index)
        covers = {index: self._hider.cover_kept_terms(docs[index]) for index in active}
        covers = {index: edits for index, edits in covers.items() if edits}
        for index, edits in covers.items():
            results[index] = _edited(originals[index], results[index], edits)
        for step, (entry, method) in enumerate(zip(self._entries, self._methods, strict=True)):
            rows = [
                Row(
                    results[i].text,
                    self._draw(f"text {step}", originals[i]),
                    self._draw("author", author) if (author := author_of[i]) else None,
                    label_of[i] if entry.reads_labels else None,
                    task_of[i] if entry.reads_labels else None,
                    originals[i],
                    docs[i],
                )
                for i in active
            ]
            for index, outcome in zip(active, method.rewrite(rows) if rows else [], strict=True):
                if not is_intact(results[index].text, outcome.text):
                    outcome = Rewrite(results[index].text, Status.FALLBACK, DAMAGED_MASK)
                results[index] = _chain(originals[index], results[index], outcome)
        for index, edits in covers.items():
            restoring = uncover(results[index].text, edits)
            results[index] = _edited(originals[index], results[index], restoring)
        return self._finish(originals, masked, results, docs, turns)

    def _hide(
        self, originals: Sequence[str], turns: Sequence[Turn | None]
    ) -> tuple[list[Doc], list[Rewrite]]:
        repaired = [Rewrite.from_edits(text, repairs(text)) for text in originals]
        docs = [Doc(result.text) for result in repaired]
        results = self._hider.hide(docs, turns)
        for index, (repair, result) in enumerate(zip(repaired, results, strict=True)):
            if edits := repair.edits:
                facts = tuple(
                    replace(f, start=place_before(f.start, edits), end=place_before(f.end, edits))
                    for f in result.concealed
                )
                results[index] = replace(_chain(originals[index], repair, result), concealed=facts)
        return docs, results

    def _finish(
        self,
        originals: Sequence[str],
        masked: Sequence[Rewrite],
        results: list[Rewrite],
        docs: list[Doc],
        turns: Sequence[Turn | None],
    ) -> list[Rewrite]:
        """Read again what a method wrote afresh, and list the facts that are left."""
        fresh = {i: Doc(r.text) for i, r in enumerate(results) if r.text != docs[i].original}
        hidden = self._hider.look_again(list(fresh.values()), [turns[index] for index in fresh])
        for (index, doc), again in zip(fresh.items(), hidden, strict=True):
            docs[index] = doc
            if again.edits:
                results[index] = _chain(originals[index], results[index], again)
        finished = Rewrites()
        for original, before, result, doc in zip(originals, masked, results, docs, strict=True):
            if result.status is Status.REWRITTEN and normalise(original) == normalise(result.text):
                result = replace(result, status=Status.UNCHANGED, reason=ONLY_CASE)
            result = replace(result, masking=before.edits, concealed=before.concealed)
            finished.append(replace(result, remains=self._hider.remains(doc)))
        return finished

    def _draw(self, purpose: str, value: str) -> int:
        message = f"{purpose}\0{value}".encode(errors="surrogatepass")
        return int.from_bytes(hashlib.blake2b(message, key=self._secret, digest_size=16).digest())

    def _admit_labels(self) -> None:
        if not any(entry.reads_labels for entry in self._entries):
            raise InputError(
                f"{','.join(self.options.method)} never sees a row's label.",
                Phrase("Leave out {}. To learn from labels, fit a profile.", Setting("labels")),
            )
        if not self._warned_of_labels:
            logger.warning(LABEL_WARNING)
            self._warned_of_labels = True


@overload
def rewrite(texts: str, **settings: Any) -> Rewrite: ...
@overload
def rewrite(texts: Iterable[str | None], **settings: Any) -> list[Rewrite]: ...
def rewrite(texts: str | Iterable[str | None], **settings: Any) -> Rewrite | list[Rewrite]:
    """Rewrite one text or many, and return a result for each.

    Args:
        texts: A string, which gives one result, or a list or a column, which gives a list.
        **settings: Fields of `Options`, such as `method` and `seed`.
    """
    rewriter = Rewriter(**settings)
    return rewriter.rewrite([texts])[0] if isinstance(texts, str) else rewriter.rewrite(texts)


def _secret_from(seed: int | None) -> bytes:
    return secrets.token_bytes() if seed is None else hashlib.sha256(str(seed).encode()).digest()


def _set_aside(masked: Rewrite, doc: Doc) -> Rewrite | None:
    """The final result of a text that no method should see."""
    if not masked.text.strip():
        return Rewrite(masked.text, Status.SKIPPED, "empty")
    if masked.text.strip().lower() in _MISSING_MARKS:
        return Rewrite(masked.text, Status.SKIPPED, "missing value", masked.edits)
    if not has_prose(masked.text):
        return masked if masked.edits else Rewrite(masked.text, Status.SKIPPED, "no words")
    if doc.is_foreign:
        return replace(masked, status=Status.SKIPPED, reason=NOT_ENGLISH)
    return None


def _chain(original: str, earlier: Rewrite, later: Rewrite) -> Rewrite:
    edits = compose_edits(original, earlier.edits, later.edits)
    for step in (later, earlier):
        if step.status is Status.FALLBACK:
            places = (*earlier.fallbacks, *(f.before(earlier.edits) for f in later.fallbacks))
            return Rewrite(later.text, Status.FALLBACK, step.reason, edits, places)
    if later.text == original:
        return Rewrite(original, Status.UNCHANGED, later.reason or "nothing to change")
    return Rewrite(later.text, Status.REWRITTEN, "", edits)


def _edited(original: str, earlier: Rewrite, edits: Sequence[Edit]) -> Rewrite:
    return _chain(original, earlier, Rewrite.from_edits(earlier.text, edits))


def values_of(column: Any) -> list[Any]:
    """The values of a list or of any library's column. A whole table is refused."""
    if isinstance(column, Mapping):
        fix = "Pass one column, such as batch['text'], or give a Rewriter to datasets.map."
        raise InputError("A mapping is a table, and only its keys would be rewritten.", fix)
    is_table = hasattr(type(column), "columns") or hasattr(type(column), "column_names")
    if is_table or isinstance(column, str | bytes) or not isinstance(column, Iterable):
        raise InputError("Pass a list of texts or one column, such as frame['text'].")
    return column.to_pylist() if hasattr(column, "to_pylist") else list(column)


def is_missing(value: object) -> bool:
    # The types of pandas are recognised by name, so that it need not be installed.
    return value is None or type(value).__name__ in ("NAType", "NaTType") or value != value


def _as_text(value: object, number: int) -> str:
    if not isinstance(value, str):
        if is_missing(value):
            return ""
        raise InputError(f"Text {number} is of type {type(value).__name__}. Convert it to str.")
    if len(value) > MAX_TEXT_LENGTH:
        raise InputError(
            f"Text {number} has {len(value):,} characters; the limit is {MAX_TEXT_LENGTH:,}. "
            "Split it into parts."
        )
    return value


def _aligned(values: Iterable[object] | None, count: int, what: str) -> Sequence[str | None]:
    if values is None:
        return [None] * count
    cleaned = [
        None if is_missing(value) else str(value).strip() or None for value in values_of(values)
    ]
    if len(cleaned) != count:
        raise InputError(f"There are {count} texts but {len(cleaned)} {what}. Give one a text.")
    return cleaned


def _turns(documents: Iterable[object] | None, texts: Sequence[str]) -> list[Turn | None]:
    """Give each text its place in its document.

    A run over a file passes ready `Turn`s instead, since it sends a document in parts.
    """
    given = [None] * len(texts) if documents is None else values_of(documents)
    turns: list[Turn | None] = []
    latest: dict[str, str] = {}
    for value, name, text in zip(
        given, _aligned(given, len(texts), "documents"), texts, strict=True
    ):
        if isinstance(value, Turn):
            turns.append(value)
        elif name is None:
            turns.append(None)
        else:
            turns.append(Turn(name, latest.get(name, "")))
            latest[name] = text
    return turns
