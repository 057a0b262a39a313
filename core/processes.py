"""Starting other Python processes of this same store."""

import os
import sys

from django.conf import settings


def python_command(module: str, *arguments: object) -> list[str]:
    # -P keeps the working folder off the path, where a stray search.py would shadow ours.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def child_environment(**overrides: str) -> dict[str, str]:
    paths = [str(settings.ROOT), os.environ.get("PYTHONPATH", "")]
    return {
        **os.environ,
        "MARKETPLACE_HOME": str(settings.HOME),
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "PYTHONUNBUFFERED": "1",
        # Sparse work gains nothing from BLAS threads, which would take cores from the pages.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        **overrides,
    }
