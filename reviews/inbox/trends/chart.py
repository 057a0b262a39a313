"""Lays out one series for templates/seller/inbox/series.html: a stack of sentiments a period."""

from dataclasses import dataclass
from itertools import accumulate

from babel.dates import format_skeleton

from core.charts import BarChart, bar_chart
from core.locales import day, language, locale_of, number
from reviews.inbox.trends.counting import Period
from reviews.inbox.trends.showing import Series

_TONES = ("negative", "neutral", "positive")


@dataclass(frozen=True)
class SeriesChart:
    series: Series
    frame: BarChart
    layers: list[tuple[str, str]]  # a sentiment and its SVG path data, the tallest first
    rows: list[tuple[str, ...]]  # of the table


def series_chart(series: Series, period: Period) -> SeriesChart:
    locale = locale_of(language())
    names = [
        format_skeleton("yMMM", start, locale=locale) if period == Period.MONTH else day(start)
        for start, *_ in series.periods
    ]
    heights = [list(accumulate(each[1:])) for each in series.periods]
    tallest = max(each[-1] for each in heights)
    charts = [
        bar_chart(list(zip(names, layer, strict=True)), number, up_to=tallest)
        for layer in zip(*heights, strict=True)
    ]
    layers = [
        (tone, "".join(outline for outline, _ in chart.bars))
        for tone, chart in zip(_TONES, charts, strict=True)
    ]
    rows = [
        (name, *map(number, counts[1:])) for name, counts in zip(names, series.periods, strict=True)
    ]
    return SeriesChart(series, charts[-1], layers[::-1], rows)
