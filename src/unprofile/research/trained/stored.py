"""A trained baseline in a profile: a folder with its settings, words and weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from unprofile.errors import InputError
from unprofile.profiles.store import damaged
from unprofile.research.trained.baseline import Baseline, find_baseline
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import TrainedVocabulary

VERSION = 1
_SETTINGS, _WEIGHTS = "settings.json", "weights.safetensors"


@dataclass(frozen=True)
class Trained:
    name: str
    model: Baseline
    vocabulary: TrainedVocabulary
    classes: list[str]
    sizes: Sizes

    def save(self, profile: Path) -> None:
        folder = profile / self.name
        folder.mkdir()
        settings = {
            "version": VERSION,
            "classes": self.classes,
            "sizes": asdict(self.sizes),
            "words": self.vocabulary.words,
            "foreign": self.vocabulary.foreign,
        }
        (folder / _SETTINGS).write_text(json.dumps(settings), encoding="utf-8")
        weights = {name: value.cpu().clone() for name, value in _kept(self.model).items()}
        (folder / _WEIGHTS).write_bytes(save(weights))

    @classmethod
    def load(cls, profile: Path, name: str) -> "Trained":
        try:
            settings = json.loads((profile / name / _SETTINGS).read_bytes())
            if settings["version"] > VERSION:
                raise InputError(f"A newer unprofile trained the {name} of {profile}. Upgrade.")
            vocabulary = TrainedVocabulary(settings["words"], settings["foreign"])
            classes, sizes = settings["classes"], Sizes(**settings["sizes"])
            model = find_baseline(name)(vocabulary, len(classes), sizes)
            weights = load_file(profile / name / _WEIGHTS)
            model.load_state_dict({key: weights[key] for key in _kept(model)}, strict=False)
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError):
            raise damaged(profile, f"its {name} cannot be read") from None
        return cls(name, model.eval(), vocabulary, classes, sizes)


def _kept(model: Baseline) -> dict[str, torch.Tensor]:
    prefixes = tuple(f"{module}." for module in model.kept)
    return {name: value for name, value in model.state_dict().items() if name.startswith(prefixes)}
