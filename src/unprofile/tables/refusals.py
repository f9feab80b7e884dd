"""Name the formats that are not read, and the way out of each."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables.files import InputFile
from unprofile.tables.formats import suffix_of

_OFFICE = b"\xd0\xcf\x11\xe0"
_UNPACK = "Unpack it first."
_BY_MAGIC = {
    b"%PDF-": ("a PDF file", "Open it in Word and save it as docx, or save its text as txt."),
    b"BZh91AY": ("packed with bzip2", _UNPACK),
    b"\xfd7zXZ": ("packed with xz", _UNPACK),
    b"\x28\xb5\x2f\xfd": ("packed with zstd", _UNPACK),
    b"7z\xbc\xaf": ("packed with 7-Zip", _UNPACK),
    b"SQLite format": ("a database", "Export a table as CSV."),
    b"$FL2@": ("an SPSS file", "Export it as CSV."),
    b"<stata_dta>": ("a Stata file", "Export it as CSV."),
    b"{\\rtf": ("an RTF file", "Save it as docx."),
}
# An old Office file names its main stream in UTF-16.
_BY_STREAM = {
    "EncryptedPackage": ("a password-protected Office file", "Save it without the password."),
    "WordDocument": ("an old Word document (.doc)", "Save it as docx."),
    "Workbook": ("an old Excel workbook (.xls)", "Save it as unprotected xlsx."),
    "PowerPoint Document": ("an old PowerPoint file (.ppt)", "Save its text as docx."),
}
_STREAM_OF_SUFFIX = {".doc": "WordDocument", ".xls": "Workbook", ".ppt": "PowerPoint Document"}
_BY_MEMBER = {
    "opendocument.spreadsheet": ("an OpenDocument spreadsheet (.ods)", "Save it as xlsx."),
    "opendocument.text": ("an OpenDocument text (.odt)", "Save it as docx."),
    "opendocument.presentation": ("an OpenDocument presentation", "Save its text as docx."),
    "epub": ("an EPUB book", "Save its text as docx."),
    "ppt/presentation.xml": ("a PowerPoint file", "Save its text as docx."),
    "xl/workbook.bin": ("a binary Excel workbook (.xlsb)", "Save it as xlsx."),
    ".iwa": ("a Pages or Numbers file", "Export it as docx or xlsx."),
}
_BY_START = {
    "HTML": r"(?i:<!doctype html|<html\b|<head\b|<body\b|<table\b|<meta\b)",
    "XML": r"<\?xml\b|<[\w:]+ xmlns\b|<(\w+)[^<>]*>\s*<\w+[^<>]*>(?s:.*)</\1>\s*$",
    "e-mail": r"From \S+ \w{3} \w{3} |(?:Received|Return-Path|MIME-Version|Delivered-To): ",
    "a calendar or an address book": r"BEGIN:V(?:CALENDAR|CARD)",
    "LaTeX": r"\\documentclass\b",
    "a kind of subtitles that is not read": r"\[Script Info\]|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d",
    "a script": r"#!/|window\.[\w.]+ ?=|(?:CREATE TABLE|INSERT INTO) \S+ ?(?:\(|VALUES)",
}
_STRUCTURED_SUFFIX = re.compile(
    r"\.(?:x?html?|xml|ya?ml|toml|ini|sql|tex|eml|mbox|ics|vcf|ass|ssa|sbv|ttml|py|css|svg|cha|eaf"
    r"|textgrid|trs|arff|conllu?)"
)


def refuse_binary(file: InputFile, head: bytes) -> None:
    found = next((why for magic, why in _BY_MAGIC.items() if head.startswith(magic)), None)
    if head.startswith(_OFFICE):
        start = file.head(2**22)
        streams = [name for name in _BY_STREAM if name.encode("utf-16-le") in start]
        by_suffix = _STREAM_OF_SUFFIX.get(suffix_of(Path(file.name)), "")
        unknown = "an old or password-protected Office file", "Save it as unprotected xlsx or docx."
        found = _BY_STREAM.get(streams[0] if streams else by_suffix, unknown)
    if found:
        raise InputError(f"{file.name} is {found[0]}.", found[1])


def zip_members(file: InputFile) -> list[str] | None:
    """The names in a zip file, and the type that OpenDocument declares. None if it is damaged."""
    with suppress(zipfile.BadZipFile, OSError, RuntimeError), file.open_packed() as stream:
        archive = zipfile.ZipFile(stream)
        names = archive.namelist()
        declared = archive.open("mimetype").read(100) if "mimetype" in names else b""
        return [declared.decode(errors="replace"), *names]
    return None


def unknown_zip_error(file: InputFile, members: list[str]) -> InputError:
    found = (why for name in members for mark, why in _BY_MEMBER.items() if mark in name)
    kind, fix = next(found, ("a zip archive", "Unpack it, and name the file or the folder."))
    return InputError(f"{file.name} is {kind}.", fix)


def refuse_structured(file: InputFile, head: str) -> None:
    """Rewritten as prose, a file with a syntax of its own would be ruined."""
    kinds = [kind for kind, start in _BY_START.items() if re.match(start, head.lstrip())]
    if _STRUCTURED_SUFFIX.fullmatch(suffix := suffix_of(Path(file.name))):
        kinds.append(f"a {suffix} file")
    if kinds:
        fix = "Export its text as CSV, JSON or txt. To read it as prose all the same, use {}."
        cause = f"{file.name} is {kinds[0]}, and rewriting it as prose would ruin it."
        raise InputError(cause, Phrase(fix, Setting("format", "txt")))
