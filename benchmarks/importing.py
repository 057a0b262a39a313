"""One shop into an empty store with `manage.py import_catalog`, until search finds its products."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from django.conf import settings

from benchmarks.datasets.catalog_files import Rows, write_csv, write_google_feed
from benchmarks.datasets.varied import varied_rows
from benchmarks.datasets.walmart import walmart_rows
from benchmarks.figures import Figure
from benchmarks.meter import metered
from benchmarks.peers import oscar

ROWS_PER_SECOND = 2000
TIMES_OSCAR = 20
SMALL, MEDIUM, LARGE = 5000, 50_000, 500_000
# What counts as flat: ten times the rows take at most this many times the memory.
FLAT = 1.25
_TURNS = 3
_MEGABYTE = 10**6
_COMMAND = sys.executable, settings.ROOT / "manage.py", "import_catalog", "--shop=shop", "--json"


@dataclass(frozen=True)
class _Kind:
    name: str
    write: Callable[[Path, Rows], None]
    # Descriptions are cut so that 500,000 rows stay within the limit on a file's size.
    description_characters: int


_CSV = _Kind("CSV", write_csv, 300)
_FEED = _Kind("Google RSS feed", write_google_feed, 100)


@dataclass(frozen=True)
class _Import:
    rows: int  # only those accepted
    # The whole command, which also creates the store, and then the first search.
    cpu_seconds: float
    # What the command takes to start and to create the store, before it reads a byte.
    start_up_seconds: float
    megabytes_beyond_file: float

    @property
    def rate(self) -> float:
        return self.rows / self.cpu_seconds

    @property
    def rate_once_started(self) -> float:
        return self.rows / (self.cpu_seconds - self.start_up_seconds)


def measure() -> Iterator[Figure]:
    rows, file = walmart_rows(), settings.HOME / "walmart.csv"
    rows.to_csv(file, index=False)
    title = max(rows.title.tail(20), key=len)  # a short one has namesakes
    imports, peer_rates = [], []
    for turn in range(_TURNS):  # in turns, so that a busy machine slows both sides alike
        imports += [_imported(file, title) for _ in range(_TURNS)]
        seconds = oscar.import_rows(rows, settings.HOME / f"oscar-{turn}")
        print(f"{oscar.NAME}: {len(rows):,} rows; {seconds:.2f} CPU s", file=sys.stderr)
        # Oscar takes a repeated SKU as an update. We reject the row, and get no credit for it.
        peer_rates.append(len(rows) / seconds)
    ours, peer = _typical(imports), median(peer_rates)
    for name, rate in (("whole process", ours.rate), ("less start-up", ours.rate_once_started)):
        yield Figure(
            f"Walmart rows per CPU second until searchable, {name}",
            rate,
            f"{oscar.NAME}, its importer alone, not searchable",
            peer,
            target=ROWS_PER_SECOND,
        )
        yield Figure(f"Times the peer, {name}", rate / peer, oscar.NAME, 1, target=TIMES_OSCAR)
    yield from _at_scale(ours)


def _at_scale(walmart: _Import) -> Iterator[Figure]:
    medium, large = (_imported(*_synthetic(_CSV, count)) for count in (MEDIUM, LARGE))
    first = _synthetic(_CSV, SMALL)
    for name, small in (
        ("the Walmart rows", walmart),
        (f"the first {SMALL:,} of them", _typical([_imported(*first) for _ in range(_TURNS)])),
    ):
        yield Figure(
            f"CPU µs per row at {LARGE:,} synthetic rows",
            10**6 / large.rate,
            f"{name}, less start-up",
            10**6 / small.rate_once_started,
            lower_is_better=True,
        )
    yield _memory(_CSV, medium, large)
    yield _memory(_FEED, *(_imported(*_synthetic(_FEED, count)) for count in (MEDIUM, LARGE)))


def _memory(kind: _Kind, medium: _Import, large: _Import) -> Figure:
    return Figure(
        f"Peak MB beyond the file's bytes, synthetic {kind.name} of {LARGE:,} rows",
        large.megabytes_beyond_file,
        f"{MEDIUM:,} rows",
        medium.megabytes_beyond_file,
        lower_is_better=True,
        target=round(FLAT * medium.megabytes_beyond_file),
    )


def _synthetic(kind: _Kind, count: int) -> tuple[Path, str]:
    """The file, and the title in its last row."""
    last = {}

    def rows() -> Rows:
        for row in varied_rows(count):
            last.update(row)
            yield {**row, "description": row["description"][: kind.description_characters]}

    file = settings.HOME / "synthetic"
    kind.write(file, rows())
    return file, last["title"]


def _typical(imports: Sequence[_Import]) -> _Import:
    """The median of each measure."""
    return _Import(*map(median, zip(*map(astuple, imports), strict=True)))


def _imported(file: Path, title: str) -> _Import:
    """Into a folder that holds no store yet. A new web process must then find `title`."""
    with _new_store() as environment:
        usage = metered([*_COMMAND, file], environment)
        search = metered([sys.executable, "-m", "benchmarks.first_search", title], environment)
    with _new_store() as environment:
        start_up = metered([*_COMMAND, file.with_name("absent")], environment, status=1).cpu_seconds
    report = json.loads(usage.output)
    print(
        f"import_catalog: {report['rows']:,} rows, {report['rejected']:,} rejected, "
        f"{file.stat().st_size / _MEGABYTE:.0f} MB; {usage.cpu_seconds:.2f} CPU s of which "
        f"start-up {start_up:.2f}, first search {float(search.output):.2f}; "
        f"peak {usage.peak_bytes / _MEGABYTE:.0f} MB",
        file=sys.stderr,
    )
    return _Import(
        rows=report["rows"] - report["rejected"],
        cpu_seconds=usage.cpu_seconds + float(search.output),
        start_up_seconds=start_up,
        megabytes_beyond_file=(usage.peak_bytes - file.stat().st_size) / _MEGABYTE,
    )


@contextmanager
def _new_store() -> Iterator[dict[str, str]]:
    with TemporaryDirectory(dir=settings.HOME) as home:
        yield {
            **os.environ,
            "MARKETPLACE_HOME": home,
            "PYTHONPATH": str(settings.ROOT),
            "PYTHONDONTWRITEBYTECODE": "",  # an installed store does not compile itself each time
        }
