"""The (word, context) pairs from which SynSem vectors are learned."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from unprofile.errors import InputError
from unprofile.research.vectors.sources import is_spacy_pipeline, load_spacy
from unprofile.research.words import word_key
from unprofile.text.spans import prose_of

#: spaCy's parser needs about 1 GB for each 100,000 characters.
_MAX_PARSED_CHARACTERS = 20_000
_CONLLU_COLUMNS = 10


class ParsedWord(NamedTuple):
    word: str
    #: The position of its head in the sentence; None for the root.
    head: int | None
    relation: str


Parse = Sequence[ParsedWord]
Pair = tuple[str, str]


def read_parses(source: str, texts: Sequence[str]) -> Iterator[Parse]:
    """The sentences of a CoNLL-U file, or the texts as a spaCy pipeline parses them."""
    if (path := Path(source).expanduser()).is_file():
        return _read_conllu(path)
    if not is_spacy_pipeline(source):
        raise InputError(
            f"There are no parses at {source}. Give a CoNLL-U file or a spaCy pipeline such as "
            "en_core_web_sm."
        )
    pipeline = load_spacy(source, exclude=["ner", "lemmatizer", "attribute_ruler", "tagger"])
    if "parser" not in pipeline.pipe_names:
        raise InputError(f"The pipeline {source} has no parser. Use en_core_web_sm.")
    pieces = (
        prose[start : start + _MAX_PARSED_CHARACTERS]
        for prose in (" ".join(prose_of(text).split()) for text in texts)
        for start in range(0, len(prose), _MAX_PARSED_CHARACTERS)
    )
    return (
        [
            ParsedWord(word_key(t.text), None if t.head.i == t.i else t.head.i, t.dep_)
            for t in document
        ]
        for document in pipeline.pipe(pieces, batch_size=32)
    )


def dependency_pairs(parses: Iterable[Parse]) -> Iterator[Pair]:
    """Levy and Goldberg's contexts: each arc from both ends, with prepositions collapsed."""
    for tokens in parses:
        case_of = {token.head: token.word for token in tokens if token.relation == "case"}
        for index, (word, head, relation) in enumerate(tokens):
            if head is None or relation in ("punct", "prep", "case"):
                continue
            governor = tokens[head]
            # spaCy hangs the noun from its preposition; Universal Dependencies does the reverse.
            if relation == "pobj" and governor.head is not None:
                relation, governor = f"prep_{governor.word}", tokens[governor.head]
            elif index in case_of:
                relation = f"prep_{case_of[index]}"
            yield governor.word, f"{word}/{relation}"
            yield word, f"{governor.word}/{relation}-1"


def positional_pairs(rows: Iterable[Sequence[str]], reach: int = 2) -> Iterator[Pair]:
    """Pair each word with `reach` words on each side and their places, where there is no parser."""
    for words in rows:
        for distance in range(1, reach + 1):
            for left, right in zip(words, words[distance:], strict=False):
                yield left, f"{right}/+{distance}"
                yield right, f"{left}/-{distance}"


def _read_conllu(path: Path) -> Iterator[Parse]:
    sentence: list[ParsedWord] = []
    number = 0
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):  # noqa: B007
                if not line.strip():
                    yield _checked(sentence)
                    sentence = []
                elif not line.startswith("#") and (token := _token(line, len(sentence))):
                    sentence.append(token)
        yield _checked(sentence)
    except ValueError:
        raise InputError(
            f"{path} is not parsed CoNLL-U at line {number:,}. Each word needs ten columns with "
            "tabs between them, its number first and its head's number seventh."
        ) from None


def _token(line: str, position: int) -> ParsedWord | None:
    fields = line.rstrip("\n").split("\t")
    if len(fields) != _CONLLU_COLUMNS:
        raise ValueError
    if "-" in fields[0] or "." in fields[0]:  # A multiword token or an empty node.
        return None
    if int(fields[0]) != position + 1:
        raise ValueError
    head = int(fields[6])
    return ParsedWord(word_key(fields[1]), head - 1 if head else None, fields[7])


def _checked(sentence: Parse) -> Parse:
    if any(head is not None and not 0 <= head < len(sentence) for _, head, _ in sentence):
        raise ValueError
    return sentence
