"""Convert a checkpoint to CTranslate2 int8. The store runs this as a process of its own."""

import sys
from pathlib import Path


def convert(kind: str, checkpoint: Path, target: Path) -> None:
    if kind == "encoder":
        from unprofile.models.encoder_export import convert_encoder

        convert_encoder(checkpoint, target)
    else:
        # This import waits until here, since it loads torch.
        from unprofile.models.translation.export import convert_translator

        convert_translator(checkpoint, target)


def main(kind: str, checkpoint: str, target: str) -> None:
    try:
        convert(kind, Path(checkpoint), Path(target))
    except Exception as error:  # The store shows the last line to the user.
        sys.exit(f"\n{(str(error).strip().splitlines() or [type(error).__name__])[0][:300]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
