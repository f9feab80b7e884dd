"""The trained style-transfer baselines that Adelani et al. compare with."""

from unprofile.methods.base import Method
from unprofile.options import Options
from unprofile.research.lexical.classes import open_profile


def build(name: str, options: Options) -> Method:
    profile = open_profile(name, options)
    # These imports wait until here, since they load torch.
    from unprofile.research.trained.method import TrainedMethod
    from unprofile.research.trained.stored import Trained

    return TrainedMethod(Trained.load(profile.folder, name))
