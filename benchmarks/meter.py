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
    output: str
    cpu_seconds: float
    peak_bytes: int  # resident, in the largest of the processes


def metered(command: Sequence[object], environment: Mapping[str, str]) -> Usage:
    meter = [sys.executable, "-I", __file__, *map(str, command)]
    done = subprocess.run(meter, env=environment, stdout=subprocess.PIPE, check=True)
    return Usage(*json.loads(done.stdout))


if __name__ == "__main__":
    finished = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=False)
    if finished.returncode:
        sys.exit(finished.stderr)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        json.dumps(
            Usage(finished.stdout, used.ru_utime + used.ru_stime, used.ru_maxrss * _RUSAGE_BYTES)
        )
    )
