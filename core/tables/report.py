from bisect import insort
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from django.utils.translation import gettext

from core.sentences import fill

MAX_PROBLEMS = 1000


@dataclass(frozen=True, order=True)
class Problem:
    row: int
    column: str
    value: str
    reason: str

    def __str__(self) -> str:
        cell = f"{self.column} {self.value!r}".lstrip() if self.value else self.column
        values = {"row": self.row, "cell": cell, "reason": self.reason}
        if cell:
            # Translators: the cell is a column's name, and what the row has in it.
            return gettext("Row %(row)s, %(cell)s: %(reason)s.") % values
        return gettext("Row %(row)s: %(reason)s.") % values


@dataclass
class Report:
    """What became of one file. Each importer adds its own counts."""

    rows: int = 0
    rejected: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def reject(self, row: int, column: str, value: str, reason: str) -> None:
        self.add(Problem(row, column, value[:80], reason))

    def add(self, problem: Problem) -> None:
        self.rejected += 1
        if len(self.problems) < MAX_PROBLEMS:
            insort(self.problems, problem)

    def has_good_rows(self) -> bool:
        return self.rejected < self.rows

    def failure(self) -> str:
        if self.has_good_rows():
            return ""
        return fill(
            gettext("No row could be imported. %(reason)s"),
            reason=[*self.problems, *self.notes, ""][0],
        )

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def summary(self) -> str:
        counts = {each.name.replace("_", " "): getattr(self, each.name) for each in fields(self)}
        return ", ".join(f"{name}: {n:,}" for name, n in counts.items() if type(n) is int)


@dataclass
class HistoryReport(Report):
    imported: int = 0
    already_stored: int = 0
