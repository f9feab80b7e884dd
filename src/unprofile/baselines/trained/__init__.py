"""The trained style-transfer baselines that Adelani et al. compare with."""

from unprofile.baselines.lexical.classes import open_profile
from unprofile.methods.base import Method
from unprofile.options import Options


def build(name: str, options: Options) -> Method:
    profile = open_profile(name, options)
    # Only now, since these load torch.
    from unprofile.baselines.trained.method import TrainedMethod
    from unprofile.baselines.trained.stored import Trained

    return TrainedMethod(Trained.load(profile.folder, name))
