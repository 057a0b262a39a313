"""Render a drawing once into a template that is cheap to recolour.

A pixel of a template is not a colour but a mix of four inks: the product's own colour, two
accents and white. Shading, blurring and blending are linear, so they can be done on the mix
before the inks are known. Pillow's CMYK mode merely serves as a container of four channels.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from marketplace.demo.shapes import Part, parse_part

SIZE = 480
UNIT = SIZE / 100
SUPERSAMPLING = 3
BLUR = 7  # pixels

Mix = tuple[float, float, float, float]  # body, accent, second accent, white
Floats = NDArray[np.float64]

PAINTS: dict[str, Mix] = {
    "body": (1, 0, 0, 0),
    "accent": (0, 1, 0, 0),
    "second": (0, 0, 1, 0),
    "white": (0, 0, 0, 0.98),
    "glass": (0, 0, 0.1, 0.78),
    "steel": (0, 0, 0, 0.76),
    "grey": (0, 0, 0, 0.42),
    "dark": (0, 0, 0, 0.17),
    "black": (0, 0, 0, 0.04),
}
BACKDROP: Mix = (0, 0, 0.09, 0.89)

# How light falls across a part, from -1 (black) to 1 (white). The finish `puff` follows the
# part's outline instead, and a part without a finish is flat.
FINISHES: dict[str, Floats] = {
    "tube": np.array([[-0.16, 0.06, 0.28, 0.14, 0.03, 0, -0.06, -0.14, -0.25, -0.16]]),
    "chrome": np.array([[-0.3, 0.2, 0.7, 0.25, -0.05, -0.25, -0.4, -0.1, 0.2, -0.3]]),
    "roll": np.array([[0.02, 0.28, 0.12, 0, -0.1, -0.22, -0.3]]).T,
    "fall": np.array([[0.2, 0.08, 0], [0.06, 0, -0.08], [-0.03, -0.1, -0.2]]),
}


@dataclass(frozen=True)
class Template:
    mixes: NDArray[np.float32]  # the distinct mixes, one a row
    pixels: NDArray[np.intp]  # each pixel's row in `mixes`

    def coloured(self, inks: Sequence[tuple[int, ...]], *, flipped: bool) -> Image.Image:
        palette = np.zeros((len(self.mixes), 4), np.uint8)
        colours = np.array([*inks, (255, 255, 255)], np.float32)
        palette[:, :3] = np.minimum(self.mixes @ colours, 255)
        pixels = palette.view(np.uint32).take(self.pixels[:, ::-1] if flipped else self.pixels)
        return Image.frombuffer("RGBX", (SIZE, SIZE), pixels, "raw", "RGBX", 0, 1)


@dataclass(frozen=True)
class Layer:
    fill: Image.Image | tuple[int, ...]
    mask: Image.Image
    box: tuple[int, int, int, int]
    shadow: Image.Image | None
    inside: bool


class Easel:
    """Renders the looks of one drawing, preparing the parts they share only once."""

    def __init__(self) -> None:
        self._layers: dict[str, Layer] = {}
        self._backdrop = _shaded(BACKDROP, np.array([[0.55], [0.35], [0.0]]), (SIZE, SIZE))

    def render(self, lines: Iterable[str]) -> Template:
        canvas = self._backdrop.copy()
        container = None
        for line in lines:
            if line not in self._layers:
                self._layers[line] = _layer(parse_part(line))
            layer = self._layers[line]
            mask = layer.mask
            if layer.inside and container:
                clip = Image.new("L", mask.size)
                left, top = container.box[0] - layer.box[0], container.box[1] - layer.box[1]
                clip.paste(container.mask, (left, top))
                mask = ImageChops.multiply(mask, clip)
            else:
                container = layer
            if layer.shadow:
                canvas.paste((0, 0, 0, 0), (layer.box[0] + 1, layer.box[1] + 4), layer.shadow)
            canvas.paste(layer.fill, layer.box, mask)
        return _template(canvas)


def _template(canvas: Image.Image) -> Template:
    packed = np.frombuffer(canvas.tobytes(), np.uint32)
    # Neighbours are mostly equal, so sorting runs is far quicker than sorting pixels.
    starts = np.flatnonzero(np.r_[True, packed[1:] != packed[:-1]])
    mixes, rows = np.unique(packed[starts], return_inverse=True)
    pixels = np.repeat(rows, np.diff(starts, append=len(packed))).reshape(SIZE, SIZE)
    return Template((mixes.view(np.uint8).reshape(-1, 4) / 255).astype(np.float32), pixels)


def _layer(part: Part) -> Layer:
    paths = np.array(part.paths) * UNIT
    margin = part.thickness * UNIT / 2 + (2 * BLUR if part.options & {"soft", "drop"} else 2)
    left, top = int(paths.real.min() - margin), int(paths.imag.min() - margin)
    right, bottom = int(paths.real.max() + margin), int(paths.imag.max() + margin)
    size = (right - left, bottom - top)
    shape = _mask(paths - complex(left, top), part.thickness * UNIT, size)

    mix = tuple(_lit(PAINTS[part.paint], np.array(part.tone)))
    fill: Image.Image | tuple[int, ...] = tuple(round(255 * ink) for ink in mix)
    if "puff" in part.options:
        fill = _shaded(mix, _puffed(shape), size)
    for finish in part.options & FINISHES.keys():
        fill = _shaded(mix, FINISHES[finish], size)

    mask = _blurred(shape) if "soft" in part.options else shape
    shadow = _faded(_blurred(shape), 0.24) if "drop" in part.options else None
    box = (left, top, right, bottom)
    return Layer(fill, _faded(mask, part.opacity), box, shadow, "inside" in part.options)


def _mask(paths: NDArray[np.complex128], thickness: float, size: tuple[int, int]) -> Image.Image:
    mask = Image.new("L", (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING))
    draw = ImageDraw.Draw(mask)
    width = round(thickness * SUPERSAMPLING)
    for path in paths * SUPERSAMPLING:
        points = [(point.real, point.imag) for point in path.tolist()]
        if not width:
            draw.polygon(points, fill=255)
            continue
        draw.line(points, fill=255, width=width)
        for point in points:  # round joints and ends
            draw.circle(point, width / 2 - 1, fill=255)
    return mask.reduce(SUPERSAMPLING)


def _blurred(mask: Image.Image) -> Image.Image:
    small = mask.reduce(4).filter(ImageFilter.GaussianBlur(BLUR / 5))
    return small.resize(mask.size, Image.Resampling.BILINEAR)


def _faded(mask: Image.Image, opacity: float) -> Image.Image:
    return mask if opacity == 1 else mask.point((np.arange(256) * opacity).astype(int).tolist())


def _puffed(mask: Image.Image) -> Floats:
    """Light the shape from the upper left as if it were padded."""
    small = ImageOps.expand(mask.reduce(4), 8)
    radius = min(4.5, max(0.8, min(mask.size) / 40))
    height = np.asarray(small.filter(ImageFilter.GaussianBlur(radius))) / 255
    down, across = np.gradient(height)
    light: Floats = (0.55 * down + 0.4 * across) * radius - 0.22 * (1 - height)
    light += np.linspace(0.1, -0.07, len(light))[:, None]
    return light[8:-8, 8:-8]


def _lit(mix: Sequence[float], light: Floats) -> Floats:
    lit: Floats = (1 - np.abs(light))[..., None] * np.array(mix)
    lit[..., 3] += np.maximum(light, 0)
    return lit


def _shaded(mix: Sequence[float], light: Floats, size: tuple[int, int]) -> Image.Image:
    inks = (255 * _lit(mix, light)).round().astype(np.uint8)
    small = Image.frombytes("CMYK", light.shape[::-1], inks.tobytes())
    return small.resize(size, Image.Resampling.BILINEAR)
