"""What a rewrite with no option hides in real personal text, and what that costs.

It also draws 100 posts that state a fact for someone to read. Fill in `label` with ok, or with bad
where any sentence has become ungrammatical or false, and run it again with the same seed.
"""

import argparse
import random
import re
from collections import Counter
from itertools import cycle

from faker import Faker

from benchmarks.common.figures import report
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import OUT, TRIAL
from benchmarks.quality.facts import SPLITS, count, words_of
from benchmarks.quality.reading import read_sheet, write_sheet
from unprofile import Rewriter
from unprofile.text.people import KIN, people

NEEDS = ["facts", "reddit", "blog"]
POSTS = 2 if TRIAL else 100
_WORDED = ("gender", "job", "family", "age", "health", "identity", "legal", "money")
#: The words for a partner that give a gender, and the pronouns of that gender.
_GENDERS = [
    ("husband|boyfriend|hubby|bf", "he|him|his|himself|hes"),
    ("wife|girlfriend|gf", "she|her|hers|herself|shes"),
]
#: Nothing in these says whether the person is well known.
_MENTIONS = [
    "{} has a lot to answer for.",
    "I never liked {} much.",
    "Did you see what {} did?",
    "That reminds me of {}.",
    "I agree with {} for once.",
    "Apparently {} is moving away.",
]
_LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pt_BR"]


def is_relative(fact: dict[str, str]) -> bool:
    roles = {people()[word].role for word in words_of(fact["text"]) if word in people()}
    return fact["kind"] == "family" and bool(roles & KIN)


def score_facts(rows: Rows, outputs: list[str], baseline: list[str]) -> None:
    rows = [row | {"facts": [f for f in row["facts"] if not is_relative(f)]} for row in rows]
    stated, gone, words = count(rows, outputs)
    report("facts gone, relatives aside, %", 100 * gone["all"] / stated["all"], low=82)
    print(" ", ", ".join(f"{group} {gone[group]}/{n}" for group, n in stated.most_common()))
    stay = [
        name["text"].lower() in output.lower()
        for row, output in zip(rows, outputs, strict=True)
        for name in row["public"]
    ]
    report("public names that stay, %", 100 * sum(stay) / max(len(stay), 1), low=70)
    lost = words["lost"] - count(rows, baseline)[2]["lost"]
    report("other words lost for 100 words of facts", 100 * lost / words["in facts"], high=120)
    labels = len(re.findall(rf"\[(?:{'|'.join(_WORDED)})\]", " ".join(outputs)))
    report("labels for 100 facts", 100 * labels / sum(stated[kind] for kind in _WORDED), high=15)


def score_partners(name: str, texts: list[str], rewriter: Rewriter) -> None:
    """Any pronoun of the partner's gender counts as telling, though it may be someone else's."""
    tells = [
        re.search(rf"(?i)\b(?:{nouns}|{pronouns})\b", result.text) is not None
        for nouns, pronouns in _GENDERS
        for result in rewriter.rewrite(
            [text for text in texts if re.search(rf"(?i)\bmy (?:[\w-]+ )?(?:{nouns})\b", text)]
        )
    ]
    share = 100 - 100 * sum(tells) / max(len(tells), 1)
    report(f"{name}: of {len(tells)} posts about a partner, those that hide them, %", share, low=90)


def score_strangers(rewriter: Rewriter, seed: int) -> None:
    """Made-up people are never well known, so none of their names may stay."""
    (faker := Faker(_LOCALES)).seed_instance(seed)
    pairs = [(faker.first_name(), faker.last_name()) for _ in range(POSTS * len(_MENTIONS))]
    for form, names in (("full", [*map(" ".join, pairs)]), ("first", [a for a, _ in pairs])):
        texts = [text.format(name) for text, name in zip(cycle(_MENTIONS), names)]
        results = zip(names, rewriter.rewrite(texts), strict=True)
        gone = [not {*words_of(name)} & {*words_of(result.text)} for name, result in results]
        report(f"made-up {form} names that are gone, %", 100 * sum(gone) / len(gone))


def draw(rewriter: Rewriter, texts: list[str], wanted: int) -> list[tuple[str, str]]:
    pairs = []
    for text in texts:
        if (result := rewriter.rewrite([text])[0]).hidden:
            pairs.append((text, result.text))
        if len(pairs) == wanted:
            break
    return pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test", choices=SPLITS)
    parser.add_argument("--seed", type=int, default=0)


def main(arguments: argparse.Namespace) -> None:
    split, rewriter = SPLITS[arguments.split], Rewriter(seed=0)
    rows = read_rows(arguments.data / "facts/personal.jsonl")[split]
    outputs, baseline = (
        [result.text for result in each.rewrite(column(rows))]
        for each in (rewriter, Rewriter(mask="email", seed=0))
    )
    score_facts(rows, outputs, baseline)
    posts = column(read_rows(arguments.data / "reddit/posts.jsonl"))[split]
    score_partners("personal", column(rows), rewriter)
    score_partners("Reddit", posts, rewriter)
    score_strangers(rewriter, arguments.seed)

    sheet, rng = (
        OUT / f"default-{arguments.split}-{arguments.seed}.csv",
        random.Random(arguments.seed),
    )
    if not sheet.exists():
        blogs = column(read_rows(arguments.data / "blog/dev.jsonl"))[split]
        pools = ([text for text in pool if len(text) < 1000] for pool in (posts, blogs))
        drawn = [draw(rewriter, rng.sample(pool, len(pool)), POSTS // 2) for pool in pools]
        write_sheet(sheet, [pair for pairs in drawn for pair in pairs])
    labels = Counter(row["label"].strip().lower() for row in read_sheet(sheet))
    if labels.keys() - {"ok", "bad"}:
        print(f"Label every row of {sheet} as ok or bad.")
    else:
        report(
            "posts that are true and grammatical, %", 100 * labels["ok"] / labels.total(), low=92
        )
