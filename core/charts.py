"""Lays out charts for templates/parts/*_chart.html, which draw inline SVG.

Steps and bars stretch to any width. Their labels are HTML, so that they keep their size on a phone.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count, pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np
from django.utils.text import Truncator

from core.arrays import Floats

# Both sides of the drawing, as in the template's viewBox.
_SIZE = 1000
_MOST_GAPS = 4
_BAR_SHARE = 0.72  # of its slot
_SMALLEST_RADIUS, _LARGEST_RADIUS = 3, 26
_LONGEST_LABEL = 22
_LETTER_WIDTH, _LABEL_HEIGHT, _GAP = 6.4, 18, 8
_LEAST_HEIGHT = 240
_SPACIOUSNESS = 2.6  # the drawing's area, over that of its bubbles and labels


class Step(NamedTuple):
    """A value that holds from this time until the next step. None leaves a gap."""

    time: datetime
    value: int | None
    is_estimate: bool = False


@dataclass(frozen=True)
class StepChart:
    """Labels run from the top down and from the earliest on. The rest is SVG path data."""

    value_labels: list[str]
    time_labels: list[str]
    grid: str
    area: str
    line: str
    estimated_line: str
    last_point: str


def step_chart(
    steps: Sequence[Step],
    until: datetime,
    *,
    value_label: Callable[[int], str],
    time_label: Callable[[datetime], str],
) -> StepChart:
    """`steps` are in order of time, and at least one has a value."""
    values = [step.value for step in steps if step.value is not None]
    ticks = round_ticks(min(values), max(values))
    start, span = steps[0].time, until - steps[0].time

    def x(time: datetime) -> int:
        return round(_SIZE * ((time - start) / span)) if span else _SIZE

    def y(value: int) -> int:
        return _SIZE * (ticks[-1] - value) // (ticks[-1] - ticks[0])

    area, last_point = [], ""
    lines: dict[bool, list[str]] = {False: [], True: []}
    before = Step(start, None)
    for step, following in pairwise([*steps, Step(until, None)]):
        if step.value is not None:
            left, right, top = x(step.time), x(following.time), y(step.value)
            if before.value is None or before.is_estimate != step.is_estimate:
                height = top if before.value is None else y(before.value)
                lines[step.is_estimate].append(f"M{left} {height}")
            lines[step.is_estimate].append(f"V{top}H{right}")
            area.append(f"M{left} {_SIZE}" * (before.value is None) + f"V{top}H{right}")
            area.append(f"V{_SIZE}Z" * (following.value is None))
            last_point = f"M{right} {top}h0"
        before = step
    times = [time_label(start + span * share) for share in (0, 0.5, 1)]
    return StepChart(
        value_labels=[value_label(tick) for tick in reversed(ticks)],
        time_labels=times if len(set(times)) == len(times) else times[::2],
        grid="".join(f"M0 {y(tick)}H{_SIZE}" for tick in ticks),
        area="".join(area),
        line="".join(lines[False]),
        estimated_line="".join(lines[True]),
        last_point=last_point,
    )


@dataclass(frozen=True)
class BarChart:
    """Each bar is its SVG path data and a caption."""

    value_labels: list[str]
    time_labels: list[str]
    grid: str
    bars: list[tuple[str, str]]


def bar_chart(
    values: Sequence[tuple[str, int]], value_label: Callable[[int], str], *, up_to: int = 0
) -> BarChart:
    """`values` are named spans of time, in order. None is negative.

    Charts that are drawn over each other share a scale through `up_to`.
    """
    ticks = round_ticks(0, max(up_to, *(value for _, value in values)))
    slot = _SIZE / len(values)

    def y(value: int) -> int:
        return _SIZE * (ticks[-1] - value) // ticks[-1]

    def outline(at: int, value: int) -> str:
        left = slot * (at + (1 - _BAR_SHARE) / 2)
        return f"M{left:.1f} {_SIZE}V{y(value)}h{slot * _BAR_SHARE:.1f}V{_SIZE}Z"

    return BarChart(
        value_labels=[value_label(tick) for tick in reversed(ticks)],
        time_labels=[values[at][0] for at in sorted({0, len(values) - 1})],
        grid="".join(f"M0 {y(tick)}H{_SIZE}" for tick in ticks),
        bars=[
            (outline(at, value), f"{name}: {value_label(value)}")
            for at, (name, value) in enumerate(values)
            if value
        ],
    )


def round_ticks(low: int, high: int) -> range:
    """A few round numbers, from below `low` (but not below zero) to `high` or above."""
    gaps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    every = (range(max(low - 1, 0) // gap * gap, max(high, 1) + gap, gap) for gap in gaps)
    return next(ticks for ticks in every if len(ticks) <= _MOST_GAPS + 1)


class Point(NamedTuple):
    """On a plane of any scale. Its circle's area follows its size, which is above 0."""

    x: float
    y: float
    size: int
    label: str
    caption: str


class Bubble(NamedTuple):
    """In the drawing's units, as text, which no language writes another way."""

    x: str
    y: str
    radius: str
    label_y: str
    label: str
    caption: str


@dataclass(frozen=True)
class BubbleChart:
    view_box: str
    bubbles: list[Bubble]


def bubble_chart(points: Sequence[Point]) -> BubbleChart:
    """Points are moved just far enough apart for each circle and its label to be clear."""
    sizes = np.array([point.size for point in points])
    radii = (_LARGEST_RADIUS * np.sqrt(sizes / sizes.max())).clip(min=_SMALLEST_RADIUS)
    labels = [Truncator(point.label).chars(_LONGEST_LABEL, "…") for point in points]
    widths = [sum(1 + (east_asian_width(each) == "W") for each in label) for label in labels]
    boxes = np.column_stack(
        [np.maximum(2 * radii, _LETTER_WIDTH * np.array(widths)), 2 * radii + _LABEL_HEIGHT]
    )
    boxes += _GAP
    room = np.array([_SIZE, max(_LEAST_HEIGHT, _SPACIOUSNESS * boxes.prod(axis=1).sum() / _SIZE)])
    places = np.array([point[:2] for point in points], float)
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(min=1e-9)
    centres = _apart(boxes / 2 + places * (room - boxes), boxes, room)
    bubbles = [
        Bubble(
            f"{x:.0f}",
            f"{y - _LABEL_HEIGHT / 2:.0f}",
            f"{radius:.0f}",
            f"{y + radius + _LABEL_HEIGHT / 4:.0f}",
            label,
            point.caption,
        )
        for (x, y), radius, label, point in zip(centres, radii, labels, points, strict=True)
    ]
    return BubbleChart(f"0 0 {_SIZE} {room[1]:.0f}", bubbles)


def _apart(wanted: Floats, boxes: Floats, room: Floats) -> Floats:
    """Each box in turn takes the free spot that is nearest to where it wants to be."""
    spots = np.mgrid[0 : room[0] : _GAP, 0 : room[1] : _GAP].reshape(2, -1)
    placed = wanted.copy()
    for at, box in enumerate(boxes):
        is_taken = (abs(spots - room[:, None] / 2) > (room - box)[:, None] / 2).any(axis=0)
        for (x, y), (width, height) in zip(placed[:at], (boxes[:at] + box) / 2, strict=True):
            is_taken |= (abs(spots[0] - x) < width) & (abs(spots[1] - y) < height)
        distances = np.hypot(*(spots - wanted[at, :, None]))
        placed[at] = spots[:, (distances + is_taken * room.sum()).argmin()]
    return placed
