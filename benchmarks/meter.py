"""The CPU time and peak memory of a command and its children.

Linux starts a process's peak memory at its parent's. So the command is started from this file, run
as a small script, and not from the benchmark.
"""

import json
import resource
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024


class Usage(NamedTuple):
    status: int
    output: str
    errors: str
    cpu_seconds: float
    peak_bytes: int  # resident, in the largest of the processes


def metered(command: Sequence[object], environment: Mapping[str, str], *, status: int = 0) -> Usage:
    """Raises unless the command ends with this status."""
    meter = [sys.executable, "-I", __file__, *map(str, command)]
    done = subprocess.run(meter, env=environment, stdout=subprocess.PIPE, check=True)
    usage = Usage(*json.loads(done.stdout))
    if usage.status != status:
        raise RuntimeError(f"{command} ended with {usage.status}: {usage.errors[-2000:]}")
    return usage


if __name__ == "__main__":
    finished = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=False)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = used.ru_utime + used.ru_stime, used.ru_maxrss * _RUSAGE_BYTES
    print(json.dumps(Usage(finished.returncode, finished.stdout, finished.stderr, *cost)))
