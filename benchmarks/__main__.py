"""python -m benchmarks [NAME] [--only PART ...] [--json]"""

import argparse
import json
import sys
from dataclasses import asdict

from benchmarks.datasets.files import require_datasets
from benchmarks.figures import Figure
from benchmarks.isolation import measure_in_new_stores, parts_of

NAMES = ("import", "matching", "search", "pages", "checkout", "recommend", "sentiment", "pricing")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("name", nargs="?", choices=NAMES, help="all of them by default")
    parser.add_argument("--only", nargs="+", default=[], metavar="PART", help="of that benchmark")
    parser.add_argument("--json", action="store_true", help="print one object")
    options = parser.parse_args()
    if options.only and not options.name:
        parser.error("--only needs a benchmark's name before it")
    if options.only and not set(options.only) <= (parts := parts_of(options.name)).keys():
        parser.error(f"the parts of {options.name} are: {', '.join(parts)}")
    require_datasets()

    results: dict[str, list[Figure]] = {}
    for name in [options.name] if options.name else NAMES:
        results[name] = []
        if not options.json:
            print(name, flush=True)
        for figure in measure_in_new_stores(name, options.only):
            results[name].append(figure)
            if not options.json:
                print(_line(figure), flush=True)
    if options.json:
        records = {
            name: [{**asdict(figure), "met": figure.met} for figure in figures]
            for name, figures in results.items()
        }
        print(json.dumps(records))
    return 0 if all(figure.met for figures in results.values() for figure in figures) else 1


def _line(figure: Figure) -> str:
    line = f"  {figure.name}: {figure.value:.4g} | {figure.peer}: {figure.peer_value:.4g}"
    if not figure.is_judged:
        return f"{line} | no target"
    bound = "at most" if figure.lower_is_better else "at least"
    target = "beat the peer" if figure.target is None else f"{bound} {figure.target:g}"
    return f"{line} | target: {target} | {'met' if figure.met else 'MISSED'}"


if __name__ == "__main__":
    sys.exit(main())
