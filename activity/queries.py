"""What shoppers search for: daily totals by query, with no link to a person."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.db.models import QuerySet, Sum
from django.http import HttpRequest
from django.utils import timezone

from activity.buffering import WriteBuffer
from activity.models import QueryDay
from core.bulk import among, batches, exclusively, insert_rows

DAYS_KEPT = 90
MOST_QUERIES_A_DAY = 5000
_LONGEST_QUERY = 100
_TOTALS = ("searches", "misses", "results")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_EMAIL_ADDRESS = re.compile(r"\w@[\w-]+\.[^\W\d]")


class _Search(NamedTuple):
    day: date
    query: str
    results: int


class QueryTotal(NamedTuple):
    query: str
    searches: int
    misses: int
    results: int

    @property
    def usual_results(self) -> int:
        return round(self.results / self.searches)


def record_query(request: HttpRequest, query: str, *, results: int) -> None:
    """Call once for a search, not again for its further pages or refinements."""
    text = normalised(query)
    if text and not _EMAIL_ADDRESS.search(text) and not _is_a_check(request):
        query_buffer.add(_Search(timezone.localdate(), text[:_LONGEST_QUERY].rstrip(), results))


def normalised(query: str) -> str:
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFKC", query)).lower().split())


def top_queries(days: int, limit: int) -> list[QueryTotal]:
    rows = _by_query(days).order_by("-searches__sum", "query")
    return [QueryTotal(*row) for row in rows[:limit]]


def missed_queries(days: int, limit: int) -> list[QueryTotal]:
    """Those that most often found nothing."""
    rows = _by_query(days).filter(misses__sum__gt=0).order_by("-misses__sum", "query")
    return [QueryTotal(*row) for row in rows[:limit]]


def searches_and_misses(days: int) -> tuple[int, int]:
    sums = _latest(days).aggregate(all=Sum("searches", default=0), missed=Sum("misses", default=0))
    return sums["all"], sums["missed"]


def forget_old_queries() -> None:
    old = QueryDay.objects.filter(day__lt=_first_day(DAYS_KEPT))
    if old.exists():  # a DELETE would take the write lock every minute
        old.delete()


def _is_a_check(request: HttpRequest) -> bool:
    """The operator who follows a query's link in the dashboard must not make it more popular."""
    try:
        return urlsplit(request.headers.get("Referer", "")).path.startswith("/dashboard/")
    except ValueError:
        return False


def _first_day(days: int) -> date:
    return timezone.localdate() - timedelta(days=days - 1)


def _latest(days: int) -> QuerySet[QueryDay]:
    return QueryDay.objects.filter(day__gte=_first_day(days))


def _by_query(days: int) -> "QuerySet[QueryDay, tuple[Any, ...]]":
    return _latest(days).values_list("query").annotate(*map(Sum, _TOTALS))


def _store(searches: Sequence[_Search]) -> None:
    by_day: dict[date, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for day, query, results in searches:
        by_day[day][query].append(results)
    with exclusively("queries"):  # every web process adds to the same rows
        for day, results_by_query in by_day.items():
            _add_to_day(day, results_by_query)


def _add_to_day(day: date, results_by_query: dict[str, list[int]]) -> None:
    days_rows = QueryDay.objects.filter(day=day)
    for queries in batches(results_by_query, 500):
        rows = days_rows.filter(query__in=among(queries)).values_list("query", *_TOTALS)
        stored, totals = {query: sums for query, *sums in rows}, []
        for query in queries:
            searches, misses, results = stored.get(query, (0, 0, 0))
            new = results_by_query[query]
            totals.append(
                (day, query, searches + len(new), misses + new.count(0), results + sum(new))
            )
        insert_rows(
            QueryDay, ("day", "query", *_TOTALS), totals, unique=("day", "query"), replace=True
        )
    # The rarest and oldest make room, so that a flood cannot shut out a query that catches on.
    if (excess := days_rows.count() - MOST_QUERIES_A_DAY) > 0:
        rarest = days_rows.order_by("searches", "id").values("id")[:excess]
        QueryDay.objects.filter(id__in=rarest).delete()


query_buffer: WriteBuffer[_Search] = WriteBuffer("searches", _store)
