"""Train the tagger and write its weights. Run it again to go on after an interruption.

python -m training FOLDER, where FOLDER holds the open corpora that docs/tagger.md lists.
"""

import argparse
import json
import shutil
from pathlib import Path

from training.learning import learn
from training.scoring import score
from training.sources import hash_of, read_sources, text_of
from unprofile.models.encoder_export import convert_encoder
from unprofile.models.runtime import quiet_transformers
from unprofile.models.tagger import CHECKSUMS, FOLDER, Tagger, checksums_of


def export(checkpoint: Path, target: Path) -> None:
    converted = checkpoint.with_name("converted")
    shutil.rmtree(converted, ignore_errors=True)
    convert_encoder(checkpoint, converted)
    settings = json.loads((converted / "encoder.json").read_text("utf-8"))
    # The rest describes the machine and the libraries that trained it.
    settings["config"] = {key: settings["config"][key] for key in ("model_type", "id2label")}
    (converted / "encoder.json").write_text(json.dumps(settings), "utf-8")
    (converted / CHECKSUMS).write_text(json.dumps(checksums_of(converted), indent=1), "utf-8")
    shutil.copytree(converted, target, dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="the open corpora")
    parser.add_argument("-o", "--output", type=Path, default=FOLDER, help="default: the package's")
    parser.add_argument("--work", type=Path, default=Path("build/tagger"), help="for checkpoints")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--errors", action="store_true", help="list those of the held-out texts")
    arguments = parser.parse_args()
    try:
        sources, held_out = read_sources(arguments.folder)
    except OSError as error:
        parser.error(f"{error.filename} can't be read. docs/tagger.md lists the files.")
    # A run goes on only from a checkpoint of the same texts, labels and settings.
    labelled = [
        (text_of(example), [sorted(stretch.allowed) for stretch in example])
        for source in sources
        for example in source.examples
    ]
    work = arguments.work / hash_of(repr((labelled, arguments.epochs, arguments.seed)))
    work.mkdir(parents=True, exist_ok=True)
    quiet_transformers()
    export(learn(sources, work, arguments.epochs, arguments.seed), arguments.output)
    score(Tagger(arguments.output), held_out, arguments.errors)


if __name__ == "__main__":
    main()
