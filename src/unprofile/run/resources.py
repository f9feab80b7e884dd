"""The small files that a run's settings point to."""

from pathlib import Path

from unprofile.errors import InputError
from unprofile.options import Options


def resource_files(options: Options) -> dict[str, Path]:
    """The profile's files, word lists and terms, by names that are the same on any machine."""
    files = {}
    if options.profile is not None:
        from unprofile.profiles.store import Profile

        folder = Profile.open(options.profile).folder
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                files[f"profile/{path.relative_to(folder).as_posix()}"] = path
    for index, entry in enumerate(options.word_lists):
        if "=" in entry:
            files[f"word-lists/{index}"] = path = Path(entry.partition("=")[2]).expanduser()
            if not path.is_file():
                raise InputError(f"There is no word list {path}. Check the path.")
    if options.terms is not None:
        files["terms"] = path = Path(options.terms).expanduser()
        if not path.is_file():
            raise InputError(f"There is no file of terms {path}.", "Check the path.")
    return files
