"""Measure unprofile. `python -m benchmarks` lists what there is.

A benchmark is one file in papers/, quality/ or speed/, found by its name. It has:

- a docstring, whose first line is listed
- `main(arguments)`, which prints each figure with `common.figures.report`
- optionally `NEEDS`, the folders of `arguments.data` that it cannot do without
- optionally `add_arguments(parser)`. Every option has a default, so that `all` can run it

Files that start with an underscore are helpers.
"""

#: Set by `--trial`. It is in the environment because modules read it as they load.
TRIAL_VARIABLE = "BENCHMARKS_TRIAL"
