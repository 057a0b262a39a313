import os
import sys

import pytest

from benchmarks.datasets.catalog_files import write_csv, write_google_feed
from benchmarks.datasets.files import DATASETS
from benchmarks.datasets.varied import varied_rows
from benchmarks.meter import metered
from tests.needs import need


@pytest.mark.parametrize("write", [write_csv, write_google_feed])
def test_synthetic_catalogs_import_whole(operator, search, tmp_path, write):
    need(DATASETS.is_dir(), "the public data sets (MARKETPLACE_DATASETS)")
    rows = list(varied_rows(100))
    write(tmp_path / "synthetic", rows)
    report = operator.catalog("a", (tmp_path / "synthetic").read_bytes())
    assert (report["listed_offers"], report["rejected"]) == (100, 0)
    assert search(rows[-1]["barcode"]) == [rows[-1]["title"]]


def test_the_meter_counts_a_commands_children_and_not_its_caller():
    fill = [sys.executable, "-c", "b'x' * 100_000_000"]
    parent = [sys.executable, "-c", f"import subprocess; subprocess.run({fill})"]
    assert metered(parent, os.environ).peak_bytes > 100_000_000
    assert metered([sys.executable, "-c", ""], os.environ).peak_bytes < 40_000_000
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        metered([sys.executable, "-c", "1/0"], os.environ)
