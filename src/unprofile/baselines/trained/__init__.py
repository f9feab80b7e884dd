"""The trained style-transfer baselines that Adelani et al. compare with."""

from unprofile.errors import InputError
from unprofile.methods.base import Method
from unprofile.options import Options
from unprofile.profiles.store import Profile


def build(name: str, options: Options) -> Method:
    if options.profile is None:
        raise InputError(
            f"{name} must be trained first. Run `unprofile fit TRAIN --attribute COL "
            f"--method {name} -o DIR`, and pass --profile DIR."
        )
    profile = Profile.open(options.profile)
    profile.require(name)
    # Only now, since these load torch.
    from unprofile.baselines.trained.method import TrainedMethod
    from unprofile.baselines.trained.stored import Trained

    return TrainedMethod(Trained.load(profile.folder, name))
