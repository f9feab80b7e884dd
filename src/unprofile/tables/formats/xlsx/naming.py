"""The names of a workbook's sheets, ranges and tables, and formulas that use the new ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from openpyxl.utils import FORMULAE, range_boundaries

from unprofile.tables.formats.xlsx.cells import decode_text
from unprofile.tables.formats.xlsx.markup import Element, Unfit
from unprofile.tables.formats.xlsx.references import CellRange, areas_read, unquoted
from unprofile.tables.formats.xlsx.words import LONG_NUMBER, WorkbookTexts, renamed
from unprofile.tables.pieces import Role

_STRING = r'"(?:[^"]|"")*+"'
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_TOKEN = re.compile(
    rf"(?P<string>{_STRING})|#[A-Z/\d]+[!?]"
    rf"|(?P<sheet>'(?:[^']|'')++'|\[\d+\][\w.]*|(?!{_CELL}:)[\w.]++(?::[\w.]++)?)!"
    r"|\[@?(?P<column>(?:'.|[^]['])*+)\]|(?P<word>[\w.\\]++)(?=(?P<after>[(\[]?))|(?P<pipe>\|)"
)
_PLAIN_WORD = re.compile(r"[A-Z]{1,3}\d{0,7}|[\d.]+(?:E\d*)?|TRUE|FALSE")
_PLAIN_LINK = re.compile(rf"(?i)\bHYPERLINK\(\s*{_STRING}\s*,\s*({_STRING})\s*\)")
#: These reach outside the workbook, or into parts that no copy has.
_OUTSIDE = re.compile(
    r"(?i)(?:_xlfn\.)?(?:HYPERLINK|GETPIVOTDATA|CUBE\w+|WEBSERVICE|IMAGE|RTD|DDE|FIELDVALUE)"
    r"|_+(?:xll|xludf|xlws\.PY).*"
)
_DATE_FORMAT = re.compile(r"(?i)(?:\b(?:d+|m+|y+|h+|s+|[ap]m)\b|\W)++")
_SAFE_TITLE = re.compile(r"[:\\/?*]")


class ReadsHidden(Unfit):
    """The formula shows what a hidden sheet holds."""


class Naming:
    def __init__(
        self,
        words: WorkbookTexts,
        workbook: Element,
        kept: Sequence[str],
        tables: Mapping[str, Sequence[Element]],
        has_macros: bool,
    ) -> None:
        """`kept` are the titles of the sheets that stay, and `tables` has every sheet's tables."""
        self._words, self._has_macros = words, has_macros
        titles = [sheet.get("name") for sheet in workbook.iterfind("{*}sheets/{*}sheet")]
        self._hidden = {title.lower() for title in titles if title not in kept}
        self.sheets = renamed([*kept], lambda t: _SAFE_TITLE.sub(" ", words.name(t)), most=31)
        self._is_changed = bool(self._hidden) or any(self.sheets[t.lower()] != t for t in kept)
        self._spans: dict[str, list[CellRange]] = defaultdict(list)
        self._unfit: dict[str, type[Unfit]] = {}
        self._homes: dict[str, str] = {}
        own, columns = [], []
        for title, table in ((home, each) for home in tables for each in tables[home]):
            first, _, last, _ = range_boundaries(table.get("ref"))
            name = table.get("displayName")
            self._spans[name.lower()].append(CellRange(title.lower(), first, last))
            if title not in kept:
                self._unfit[name.lower()] = ReadsHidden
                continue
            own.append(name)
            self._homes[name.lower()] = title
            for place, column in enumerate(table.iterfind("{*}tableColumns/{*}tableColumn"), first):
                columns.append(heading := decode_text(column.get("name")))
                self._spans[f"[{heading.lower()}"].append(CellRange(title.lower(), place, place))
        self.columns = renamed(columns, lambda heading: words.whole(heading, Role.LABEL))
        defined = [
            (each.get("name"), each.text or "")
            for each in workbook.iterfind("{*}definedNames/{*}definedName")
            if not each.get("name").startswith("_xlnm.")
        ]
        self._names = renamed([*own, *(name for name, _ in defined)], self._identifier, "{}_{}")
        # A name may stand for another that comes after it, so this goes on while it learns more.
        progress = None
        while progress != (progress := (len(self._unfit), sum(map(len, self._spans.values())))):
            for name, formula in defined:
                self._learn(name.lower(), formula)

    def name(self, name: str) -> str:
        """Of a range or a table."""
        if name.lower() in self._unfit:
            raise self._unfit[name.lower()]
        return self._names.get(name.lower(), name)

    def formula(self, text: str) -> str:
        """With new names and clean strings. Raises `Unfit` if it can't work in the copy."""
        text, failures = _PLAIN_LINK.sub(r"\1", text), []

        def replace(token: re.Match[str]) -> str:
            try:
                return self._token(token)
            except Unfit as failure:
                failures.append(failure)
                return ""

        new = _TOKEN.sub(replace, text)
        if failures:
            raise max(failures, key=lambda failure: isinstance(failure, ReadsHidden))
        return new

    def spans(self, formula: str, sheet: str) -> Iterator[CellRange]:
        """The columns that a formula reads, also by way of names and tables."""
        yield from areas_read(formula, sheet)
        for token in _TOKEN.finditer(formula) if self._spans else ():
            if token["column"]:
                yield from self._spans.get(f"[{_heading(token['column']).lower()}", ())
            elif token["word"] and (not token["after"] or re.search(r"\]:\[|\[#|\[\]", formula)):
                is_one_column = token["after"] and re.search(r"\],\[[^][]*\]\]", formula)
                yield from () if is_one_column else self._spans.get(token["word"].lower(), ())

    def uses_table(self, formula: str, sheet: str) -> bool:
        return any(
            self._homes.get((token["word"] or "").lower()) == sheet
            for token in _TOKEN.finditer(formula)
        )

    def _learn(self, name: str, formula: str) -> None:
        self._spans[name] = list({*self._spans[name], *self.spans(formula, "")})
        try:
            self.formula(formula)
        except Unfit as failure:
            self._unfit[name] = type(failure)

    def _identifier(self, name: str) -> str:
        return name if self._words.name(name) == name else "Renamed"

    def _token(self, token: re.Match[str]) -> str:
        if token["string"] and not _DATE_FORMAT.fullmatch(token[0]):
            return quoted(self._words.text(token[0][1:-1].replace('""', '"')))
        if token["sheet"]:
            return self._sheet(token["sheet"]) + "!"
        if token["column"] and not token["column"].startswith("#"):
            if (new := self.columns.get(_heading(token["column"]).lower())) is None:
                raise Unfit
            return token[0].replace(token["column"], re.sub(r"(['#@\[\]])", r"'\1", new))
        if token["pipe"]:
            raise Unfit
        return self._word(token) if token["word"] else token[0]

    def _sheet(self, spelt: str) -> str:
        titles = unquoted(spelt).split(":")
        if any(title.lower() in self._hidden for title in titles):
            raise ReadsHidden
        if not all(title.lower() in self.sheets for title in titles):
            raise Unfit
        new = ":".join(self.sheets[title.lower()] for title in titles)
        return spelt if new == ":".join(titles) else "'{}'".format(new.replace("'", "''"))

    def _word(self, token: re.Match[str]) -> str:
        word = token["word"]
        is_function = token["after"] == "(" and word.upper() in FORMULAE
        if not is_function and (word.lower() in self._names or word.lower() in self._unfit):
            return self.name(word)
        if token["after"] == "(":
            if word.upper() == "INDIRECT" and self._is_changed:
                is_named = any(title in token.string.lower() for title in self._hidden)
                raise ReadsHidden if is_named else Unfit
            is_excels = is_function or word.startswith("_xl")
            if _OUTSIDE.fullmatch(word) or (self._has_macros and not is_excels):
                raise Unfit
            if is_excels:
                return word
        elif _PLAIN_WORD.fullmatch(word) and not LONG_NUMBER.fullmatch(word):
            return word
        if self._words.name(word) != word:
            raise Unfit
        return word


def quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _heading(spelt: str) -> str:
    return re.sub("'(.)", r"\1", spelt)
