"""`unprofile judge`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from unprofile.cli.flags import argument, option
from unprofile.cli.progress import row_progress
from unprofile.errors import InputError
from unprofile.extras import RESEARCH, require_extra
from unprofile.notices import logger


def judge_command(
    cola: Annotated[
        Path | None,
        argument("[COLA_FILE]", "CoLA's in_domain_train.tsv, or `text` and `acceptable` (1 or 0)."),
    ] = None,
    dev: Annotated[Path | None, option("FILE", "Score the judge in use on this CoLA file.")] = None,
    encoder: Annotated[
        str, Option(metavar="NAME|DIR", help="The encoder to fine-tune.")
    ] = "google-bert/bert-base-uncased",
    epochs: Annotated[int, Option(metavar="N", min=1, max=20, help="Passes over the file.")] = 1,
    wordnet: Annotated[
        bool, Option("--wordnet", help="Fetch WordNet, for METEOR's synonyms, if it is missing.")
    ] = False,
) -> None:
    """Prepare the audit's judges: train one for grammar (GAR), or fetch WordNet."""
    if not (cola or dev or wordnet):
        raise InputError("Give a CoLA file to train a judge on, --dev FILE, or --wordnet.")
    if cola:
        require_extra(RESEARCH, "Training a judge", "torch", "transformers")
    from unprofile.audit.cost.cola import read_cola
    from unprofile.audit.cost.wordnet import fetch_wordnet, find_wordnet
    from unprofile.models.judges import GrammarJudge, train_judge

    held_out = read_cola(dev) if dev else None
    if wordnet:
        print(f"WordNet is at {find_wordnet() or fetch_wordnet()}")
    if cola:
        sentences, acceptable = read_cola(cola)
        logger.info(f"Fine-tuning {encoder} on {len(sentences):,} sentences.")
        with row_progress("Training", unit="steps") as progress:
            folder = train_judge(sentences, acceptable, encoder, epochs, progress)
        print(f"Audits now use the judge in {folder}")
    if cola or held_out:
        # Loading converts it, which the next audit would otherwise wait for.
        judge = GrammarJudge.load()
        if held_out:
            right = judge.accepts(held_out[0]) == held_out[1]
            print(f"Accuracy on {len(right):,} sentences: {100 * right.mean():.1f}% ({judge.name})")
