"""The small files that a run's settings point to."""

from pathlib import Path

from unprofile.errors import InputError
from unprofile.options import Options
from unprofile.user_code import source_file


def resource_files(options: Options) -> dict[str, Path]:
    """The files that the options name, by names that are the same on any machine."""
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
    if options.llm_prompt is not None and Path(options.llm_prompt).expanduser().is_file():
        files["prompt"] = Path(options.llm_prompt).expanduser()
    return files


def code_files(options: Options) -> dict[str, Path]:
    """The files of the user's own methods. They may be mended before a run is resumed."""
    paths = {
        f"code/{step}/method.py": source_file(name) for step, name in enumerate(options.method)
    }
    return {name: path for name, path in paths.items() if path and path.is_file()}
