import json

import pytest

from unprofile import InputError
from unprofile.profiles.store import MANIFEST, Profile, seal


def write(folder):
    (folder / "part").mkdir(parents=True)
    (folder / "part/data.txt").write_text("first")
    seal(folder, methods=["sim"], attributes={"side": ["a", "b"]})
    return folder


def change_manifest(folder, **fields):
    path = folder / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_a_moved_profile_opens(tmp_path):
    profile = Profile.open(write(tmp_path / "new/made").rename(tmp_path / "moved"))
    assert profile.attributes == {"side": ["a", "b"]}
    assert list(profile.files) == ["part/data.txt"]
    profile.require("sim")
    with pytest.raises(InputError, match="method='neutral'"):
        profile.require("neutral")


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda folder: folder.rename(folder.with_name("gone")), "no profile at"),
        (lambda folder: (folder / MANIFEST).unlink(), "not a profile"),
        (lambda folder: (folder / MANIFEST).write_text("[]"), "not a profile"),
        (lambda folder: (folder / MANIFEST).write_text('{"format'), "not valid JSON"),
        (lambda folder: (folder / "part/data.txt").unlink(), "data.txt is missing"),
        (lambda folder: (folder / "part/data.txt").write_text("firsT"), "data.txt has changed"),
        (lambda folder: change_manifest(folder, version=2), "version 2.*Upgrade"),
        (lambda folder: change_manifest(folder, methods=3), "damaged"),
        (lambda folder: change_manifest(folder, files={"../outside": ""}), "wrong one"),
    ],
)
def test_a_bad_profile_is_explained(tmp_path, harm, message):
    harm(write(tmp_path / "p"))
    with pytest.raises(InputError, match=message):
        Profile.open(tmp_path / "p")
