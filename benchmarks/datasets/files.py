"""Where the public data sets lie. They are for evaluation and are not part of the project."""

import os
import sys
from pathlib import Path
from typing import Any

import pandas as pd

_DEFAULT = Path(__file__).resolve().parents[3] / "shared" / "data"
DATASETS = Path(os.environ.get("MARKETPLACE_DATASETS") or _DEFAULT)

# An attribute, so that the product page itself says what is not real.
MADE_UP = "Made up for this store"


def read(name: str, **options: Any) -> pd.DataFrame:
    return pd.read_csv(DATASETS / f"{name}.csv.gz", keep_default_na=False, **options)


def require_datasets() -> None:
    if not DATASETS.is_dir():
        sys.exit(f"No data sets at {DATASETS}. Point MARKETPLACE_DATASETS at them.")
