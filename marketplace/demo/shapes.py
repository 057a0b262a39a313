"""Read the lines of a drawing in `data/drawings/` into parts.

A line is `[looks:] shape numbers paint [options]`, on a 100 x 100 page, drawn back to front.
`ac:` limits the line to looks a and c, and `use NAME` includes another drawing.

    box x y width height radius     oval x y x_radius y_radius
    poly radius x y x y ...         ring thickness x y x_radius y_radius
    twin radius x y x y ...         line thickness radius x y x y ...

`radius` rounds the corners, and a twin is the left half of a symmetrical outline. Paints and
finishes are listed in `drawing.py`. The other options are:

    +20, -20    lighter, darker     inside      clipped to the last part that is not `inside`
    40%         opacity             pair        repeated in mirror image
    soft        blurred             grid=columns,rows,x_step,y_step
    drop        casts a shadow      spin=copies,x,y
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

# Points are complex numbers, which makes moving and turning them plain arithmetic.
Path = tuple[complex, ...]

CORNER_STEPS = 12
OVAL_STEPS = 64


@dataclass(frozen=True)
class Part:
    paths: tuple[Path, ...]
    thickness: float  # of the stroke; 0 fills the paths
    paint: str
    tone: float
    opacity: float
    options: frozenset[str]


def lines_of(drawings: Mapping[str, str], name: str, look: str) -> Iterator[str]:
    for text in drawings[name].splitlines():
        looks, _, line = (piece.strip() for piece in text.rpartition(":"))
        if not line or line.startswith("#") or (looks and look not in looks):
            continue
        if line.startswith("use "):
            yield from lines_of(drawings, line.removeprefix("use "), look)
        else:
            yield line


def parse_part(line: str) -> Part:
    shape, *words = line.split()
    numbers = [float(word) for word in takewhile(lambda word: not word.isalpha(), words)]
    paint, *options = words[len(numbers) :]
    thickness = numbers.pop(0) if shape in ("line", "ring") else 0.0
    paths = [_outline(shape, numbers)]
    tone, opacity = 0.0, 1.0
    for option in options:
        if option.endswith("%"):
            opacity = float(option[:-1]) / 100
        elif option[0] in "+-":
            tone = float(option) / 100
        elif option == "pair":
            paths += [_mirrored(path) for path in paths]
        elif "=" in option:
            paths = [copy for path in paths for copy in _copies(path, option)]
    return Part(tuple(paths), thickness, paint, tone, opacity, frozenset(options))


def _outline(shape: str, numbers: Sequence[float]) -> Path:
    if shape in ("oval", "ring"):
        x, y, x_radius, y_radius = numbers
        angles = (math.tau * step / OVAL_STEPS for step in range(OVAL_STEPS + 1))
        return tuple(
            complex(x + x_radius * math.cos(a), y + y_radius * math.sin(a)) for a in angles
        )
    if shape == "box":
        x, y, width, height, radius = numbers
        numbers = [radius, x, y, x + width, y, x + width, y + height, x, y + height]
    radius = numbers[0]
    corners = tuple(complex(x, y) for x, y in zip(numbers[1::2], numbers[2::2], strict=True))
    if shape == "line":
        return (corners[0], *_rounded(corners, radius), corners[-1])
    if shape == "twin":
        corners += _mirrored([corner for corner in reversed(corners) if corner.real != 50])
    return _rounded((corners[-1], *corners, corners[0]), radius)


def _rounded(corners: Path, radius: float) -> Path:
    """Replace every corner but the first and the last with a quadratic curve."""
    points = []
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        start, end = (
            corner + (other - corner) * min(0.5, radius / abs(other - corner))
            for other in (before, after)
        )
        for step in range(CORNER_STEPS + 1):
            t = step / CORNER_STEPS
            points.append((1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t**2 * end)
    return tuple(points)


def _mirrored(points: Sequence[complex]) -> Path:
    return tuple(100 - point.conjugate() for point in points)


def _copies(path: Path, option: str) -> Iterator[Path]:
    name, _, arguments = option.partition("=")
    count, *numbers = (float(number) for number in arguments.split(","))
    for copy in range(int(count)):
        if name == "spin":
            centre, turn = complex(*numbers), 1j ** (4 * copy / count)
            yield tuple(centre + (point - centre) * turn for point in path)
        else:
            rows, x_step, y_step = numbers
            for row in range(int(rows)):
                yield tuple(point + complex(copy * x_step, row * y_step) for point in path)
