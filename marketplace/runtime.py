"""What every process of the store sets up before it loads Django."""

import gc
import os

# Start-up and imports make many objects that live on, and Python's default would scan them all
# again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def prepare_process() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "marketplace.settings")
    # Nothing here needs BLAS threads, and each would spin on a core while numpy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
