"""Drives a store through its public commands."""

import io
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from django.core.management import call_command


def run(*arguments: object) -> str:
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def load(kind: str, rows: pd.DataFrame, *, shop: str | None = None) -> dict[str, Any]:
    """Save the rows as a CSV file and import it: `kind` is catalog, events, reviews or sales."""
    with TemporaryDirectory() as folder:
        file = Path(folder, f"{kind}.csv")
        rows.to_csv(file, index=False)
        report: dict[str, Any] = json.loads(
            run(f"import_{kind}", file, "--json", *(("--shop", shop) if shop else ()))
        )
    if report["rejected"]:
        raise RuntimeError(f"import_{kind} rejected rows: {report['problems'][:3]}")
    counts = f"{report['rows']:,} rows"
    print(f"import_{kind}{f' {shop}' if shop else ''}: {counts}", file=sys.stderr)
    return report


def train(*models: str) -> dict[str, Any]:
    """The recorded runs, by model."""
    print(f"train {' '.join(models)}", file=sys.stderr)
    runs: dict[str, Any] = json.loads(run("train", *models, "--json"))
    return runs


def export(kind: str, *arguments: object) -> pd.DataFrame:
    text = run(f"export_{kind}", *arguments)
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def product_ids(shop: str) -> dict[str, int]:
    """By SKU."""
    catalog = export("catalog", "--shop", shop)
    return dict(zip(catalog.sku, map(int, catalog.product_id), strict=True))
