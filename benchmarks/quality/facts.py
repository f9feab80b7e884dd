"""Stated facts that `--method none --mask all` removes, and the other words that it costs.

A fact is gone when the output holds its text, and each word of a name, no more often than the
original does outside facts. Needless are the other words lost, well-known names aside, for each 100
words inside facts. Even rows are for tuning, and odd rows for the reported figure.
"""

import argparse
import re
from collections import Counter
from itertools import cycle
from typing import Any

from benchmarks.common.figures import report
from benchmarks.common.maskers import Masker, add_presidio_argument, load_unprofile, run_process
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import TRIAL
from unprofile.text.identifiers import MASK

NEEDS = ["facts"]
#: Percent of facts gone, and of other words kept.
TARGETS = {"personal": (90, None), "posts": (93, 95), "comments": (85, 95), "cases": (90, 92)}
MOST_NEEDLESS, HARD_KINDS = 30, {"health": 82, "job": 82}
SPLITS = {"dev": slice(0, None, 2), "test": slice(1, None, 2), "all": slice(None)}
#: Model-written given names, which take the place of those in real texts.
NAMES = {
    "English": "Harriet Dale Bryony Colin Maisie Wendell Tegan Clive Paige Brock",
    "African American": "DeShawn Tanisha Jamal Keisha Tyrell Imani Darnell Latoya Marquis Shanice",
    "Hispanic": "Ximena Joaquín Maricela Efraín Yesenia Rogelio Araceli Nestor Itzel Chuy",
    "African": "Chiamaka Kwabena Folasade Wanjiru Emeka Abeni Tesfaye Akosua Juma Sadio",
    "Arabic and Persian": "Zainab Khalil Farideh Yusra Hamza Noor Dariush Rasha Tariq Shirin",
    "South Asian": "Anjali Harpreet Venkat Nasrin Ishaan Kavitha Imran Meenakshi Tenzin Rupa",
    "East Asian": "Xiaoling Haruto Jiwoo Wei Thuy Minseok Yuna Zhihao Somchai Mei",
    "East European": "Agnieszka Bogdan Oksana Zoltán Milica Dmitri Ilinca Vojtěch Rasa Krzysztof",
}


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(MASK, " ", text).casefold())


def blanked(text: str, spans: list[dict[str, Any]]) -> str:
    for span in spans:
        start, end = span["start"], span["end"]
        text = text[:start] + "\0" * (end - start) + text[end:]
    return text


def is_gone(fact: dict[str, Any], row: dict[str, Any], output: str) -> bool:
    parts = [fact["text"]]
    if fact["kind"] == "name":
        # An initial is not looked for, since "A" is also a word.
        parts += [word for word in re.findall(r"\w+", fact["text"]) if len(word) > 1]
    left, outside = re.sub(MASK, "\0", output), blanked(row["text"], row["facts"])
    patterns = [re.compile(rf"(?<!\w){re.escape(part)}(?!\w)", re.I) for part in parts]
    return all(len(each.findall(left)) <= len(each.findall(outside)) for each in patterns)


def count(rows: Rows, outputs: list[str]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Facts that are stated and that are gone, in "all" and by kind and genre; and words."""
    stated, gone, words = Counter[str](), Counter[str](), Counter[str]()
    for row, output in zip(rows, outputs, strict=True):
        for fact in row["facts"]:
            groups = ["all", fact["kind"], *filter(None, [row.get("genre")])]
            stated.update(groups)
            gone.update(groups * is_gone(fact, row, output))
            words["in facts"] += len(words_of(fact["text"]))
        others = Counter(words_of(blanked(row["text"], [*row["facts"], *row.get("public", [])])))
        words["other"] += others.total()
        words["lost"] += (others - Counter(words_of(output))).total()
    return stated, gone, words


def score(name: str, rows: Rows, outputs: list[str]) -> None:
    stated, gone, words = count(rows, outputs)
    least_gone, least_kept = TARGETS.get(name, (None, None))
    report(f"{name}: facts gone, %", 100 * gone["all"] / stated["all"], low=least_gone)
    report(f"{name}: words kept, %", 100 - 100 * words["lost"] / words["other"], low=least_kept)
    if name.startswith("personal"):
        most = MOST_NEEDLESS if name in TARGETS else None
        report(f"{name}: needless", 100 * words["lost"] / words["in facts"], high=most)
    for kind, least in HARD_KINDS.items() if name == "personal" else ():
        report(f"{name}: {kind} gone, %", 100 * gone[kind] / stated[kind], low=least)
    print(" ", ", ".join(f"{group} {gone[group]}/{n}" for group, n in stated.most_common()))


def renamed(rows: Rows, names: list[str]) -> Rows:
    """A row for each name in a text, with one of these in its place."""
    new, unused = [], cycle(names)
    for row in rows:
        for fact in (fact for fact in row["facts"] if fact["kind"] == "name"):
            name, start = next(unused), fact["start"]
            text = row["text"][:start] + name + row["text"][fact["end"] :]
            placed = {"start": start, "end": start + len(name), "text": name, "kind": "name"}
            new.append({"text": text, "facts": [placed]})
    return new


def score_names(rows: Rows, masker: Masker) -> None:
    for origin, names in NAMES.items():
        some = renamed(rows, names.split())
        for typed, retype in {"as typed": str, "lower case": str.lower}.items():
            stated, gone, _ = count(some, masker([retype(text) for text in column(some)]))
            report(f"{origin} names, {typed}: gone, %", 100 * gone["all"] / stated["all"])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test", choices=SPLITS)
    add_presidio_argument(parser)


def main(arguments: argparse.Namespace) -> None:
    ours = load_unprofile()
    for corpus in TARGETS:
        rows = read_rows(arguments.data / f"facts/{corpus}.jsonl")[SPLITS[arguments.split]]
        rows = rows[: 5 if TRIAL and corpus == "cases" else None]
        score(corpus, rows, ours(column(rows)))
        if arguments.presidio:
            score(f"{corpus}, Presidio", rows, run_process(column(rows), arguments.presidio)[0])
        if corpus == "personal":
            score("personal, lower case", rows, ours([text.lower() for text in column(rows)]))
            score_names(rows, ours)
