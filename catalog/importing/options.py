from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from catalog.importing.layout import ColumnMap, Layout
from catalog.models import Feed
from core.progress import Progress, silent
from core.sentences import fill
from core.tables.writing import Writable


@dataclass(frozen=True)
class ImportOptions:
    column_map: ColumnMap = field(default_factory=ColumnMap)
    dry_run: bool = False
    unlist_missing: bool = False
    # Whether to go ahead despite this warning of a mistake.
    is_confirmed: Callable[[str], bool] = lambda warning: False
    with_costs: bool = True
    # Only with a folder may images name local files, and then only those inside it.
    picture_folder: Path | None = None
    feed: Feed | None = None


@dataclass(frozen=True)
class Watcher:
    """Those who follow an import."""

    progress: Progress = silent
    share_done: Callable[[float], None] = lambda share: None
    layout_found: Callable[[Layout], None] = lambda layout: None
    rejected_rows: Writable | None = None  # gets them as CSV, to be mended and imported again

    def tell(self, line: str, done: int, rows: int, span: tuple[float, float]) -> None:
        """`span` is the part of the progress bar that this step fills."""
        self.progress(fill(line, done=done, rows=rows))
        self.share_done(span[0] + (span[1] - span[0]) * done / rows)
