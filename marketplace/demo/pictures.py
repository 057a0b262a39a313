"""Give every product a picture of its own shape and colour."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from random import Random

from PIL import Image, ImageColor, ImageOps

from marketplace.demo.drawing import Easel
from marketplace.demo.products import Product
from marketplace.demo.shapes import lines_of
from marketplace.demo.vocabulary import load_drawings

# Past this share of a kind, the little-seen products borrow the picture of one with the same
# shape and colour, because every further file slows the demo's import.
OWN_PICTURE_SHARE = 0.6
# So many of a kind, the most seen, have further pictures.
GALLERIES = 3
JPEG_QUALITY = 88


def write_pictures(folder: Path, products: Sequence[Product], rng: Random) -> dict[Product, str]:
    """Return each product's cell of pictures, as paths relative to `folder`."""
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    drawings = load_drawings()
    pictures: dict[Product, str] = {}
    for kind, of_kind in groupby(products, lambda product: product.kind):
        easel = Easel()
        looks = "".join(style.looks for style in kind.styles)
        templates = {look: easel.render(lines_of(drawings, kind.key, look)) for look in looks}
        drawn: dict[tuple[str, str], str] = {}
        for rank, product in enumerate(of_kind):
            appearance = (product.look, product.colour)
            if rank < OWN_PICTURE_SHARE * kind.count or appearance not in drawn:
                drawn[appearance] = f"pictures/{product.number}.jpg"
                colours = (kind.colours[product.colour], *rng.sample(kind.accents, 2))
                inks = [ImageColor.getrgb(colour) for colour in colours]
                image = templates[product.look].coloured(inks, flipped=rng.random() < 0.35)
                image.save(folder / drawn[appearance], quality=JPEG_QUALITY)
            pictures[product] = drawn[appearance]
            if rank < min(GALLERIES, OWN_PICTURE_SHARE * kind.count):
                for name, view in _further_views(image).items():
                    path = f"pictures/{product.number}-{name}.jpg"
                    view.save(folder / path, quality=JPEG_QUALITY)
                    pictures[product] += f"|{path}"
    return pictures


def _further_views(image: Image.Image) -> dict[str, Image.Image]:
    return {
        "close": ImageOps.crop(image, image.width // 5).resize(image.size),
        "turned": ImageOps.mirror(image),
    }
