"""Time a whole process, or a rewriter in this one."""

import os
import subprocess
import sys
import tempfile
import time
from typing import TYPE_CHECKING, Any

from unprofile.errors import UnprofileError

if TYPE_CHECKING:
    from unprofile import Rewriter


def measure(*arguments: object, python: str = sys.executable) -> dict[str, float]:
    """Run Python with these arguments.

    Its peak memory counts what this process held when it started it, so load no model first.
    """
    command = [python, *map(str, arguments)]
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise UnprofileError(f"`{' '.join(command)}` failed.", errors.read().decode())
    return {
        "seconds": time.perf_counter() - started,
        "CPU seconds": usage.ru_utime + usage.ru_stime,
        "peak MB": peak_megabytes(usage),
    }


def peak_megabytes(usage: Any) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def throughput(rewriter: "Rewriter", texts: list[str], seconds: float) -> dict[str, float]:
    """With the models loaded, in doubling batches, until the texts or the seconds run out."""
    rewriter.rewrite(["Models load on first use, so my wife said that this is not timed!"])
    done, size, wall, cpu = 0, 250, time.perf_counter(), time.process_time()
    while done < len(texts) and time.perf_counter() - wall < seconds:
        done += len(rewriter.rewrite(texts[done : done + size]))
        size *= 2
    return {
        "sentences a second": done / (time.perf_counter() - wall),
        "sentences a CPU second": done / (time.process_time() - cpu),
    }
