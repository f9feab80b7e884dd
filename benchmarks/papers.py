"""Set every method beside the tables of Adelani et al. and of Deviyani.

Each result is saved as it comes, so the same command resumes. Tables and plots go to
benchmarks/out/papers/. Run nothing else during the part `speed`.
"""

import argparse
import logging
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import papers_corpora
import papers_reddit
import papers_report
import papers_yelp
from finetuned import ENCODER
from saving import saved

from unprofile import InputError, UnprofileError
from unprofile.audit.cola import read_cola
from unprofile.models.judges import GrammarJudge, train_judge
from unprofile.models.vectors import DEFAULT_VECTORS
from unprofile.notices import logger

#: Each part, and the folders of the data that it reads.
PARTS = {
    "yelp": ["yelp"],
    "yelp-sample": ["yelp"],
    "corpora": list(papers_corpora.SAMPLES),
    "deviyani": ["reddit", "blog"],
    "speed": ["yelp"],
}


#: The options that each part's saved results depend on.
OPTIONS = {
    "yelp": ["encoder"],
    "yelp-sample": ["encoder"],
    "corpora": ["scale"],
    "deviyani": ["vectors", "parses"],
    "speed": [],
}


def refuse_other_options(part: str, arguments: argparse.Namespace) -> None:
    given = {name: getattr(arguments, name) for name in OPTIONS[part]}
    if (earlier := saved(f"papers/{part}-options", lambda: given)) != given:
        raise InputError(
            f"The part {part} was begun with {earlier}. Give those options, or delete "
            f"{papers_report.FOLDER} to measure afresh."
        )


def prepare_grammar_judge(data: Path) -> None:
    try:
        GrammarJudge.load()
    except UnprofileError:
        if not (cola := data / "cola/train.jsonl").exists():
            raise
        print("Fine-tuning a grammar judge", flush=True)
        train_judge(*read_cola(cola))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds yelp/ and the other corpora")
    parser.add_argument("--part", action="append", choices=[*PARTS, "tables"], help="default: all")
    parser.add_argument("--only", action="append", metavar="NAME", help="such as 'cae*'")
    parser.add_argument("--encoder", default=ENCODER, help="for Yelp's fine-tuned classifiers")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the corpora's samples")
    parser.add_argument("--vectors", default=DEFAULT_VECTORS, help="for sim and glove on Reddit")
    parser.add_argument("--parses", help="a spaCy pipeline, for word2vec's SynSem on Reddit")
    arguments = parser.parse_args()
    data = arguments.data
    if not (data / "yelp").is_dir():
        parser.error(f"{data} has no yelp/. Fetch it with `python benchmarks/fetch_yelp.py DATA`.")
    logger.setLevel(logging.ERROR)

    def wanted(name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in arguments.only or ["*"])

    for part in [part for part in PARTS if part in (arguments.part or PARTS)]:
        if missing := [name for name in PARTS[part] if not (data / name).is_dir()]:
            print(f"Skipping the part {part}: {data} has no {', '.join(missing)}.")
            continue
        refuse_other_options(part, arguments)
        if part == "deviyani":
            vectors = arguments.vectors, arguments.parses
            saved("papers/deviyani", lambda vectors=vectors: papers_reddit.measure(data, *vectors))
        else:
            prepare_grammar_judge(data)
            if part == "corpora":
                papers_corpora.run(data, arguments.scale, wanted)
            else:
                papers_yelp.run(papers_yelp.Yelp(data, arguments.encoder), part, wanted)
    print(papers_report.write())


if __name__ == "__main__":
    try:
        main()
    except UnprofileError as error:
        sys.exit(str(error))
