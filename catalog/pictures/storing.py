"""Product pictures: checked, re-encoded and thumbnailed, and named by their content."""

import hashlib
import io
import re

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext, gettext_noop
from PIL import Image, ImageOps

from core.errors import RefusalError
from core.sentences import fill

MAX_BYTES = 20 * 2**20
MAX_PIXELS = 50_000_000
SIZES = {"large": 1200, "small": 480}
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
_OWN_ADDRESS = re.compile(r"/pictures/([0-9a-f]{32})-(?:large|small)\.jpg")

TOO_LARGE = gettext_noop("it is larger than %(most)s MB")
TOO_MANY_PIXELS = gettext_noop("it has more than %(most)s pixels")
NOT_A_PICTURE = gettext_noop("it is not a JPEG, PNG, WebP, AVIF or GIF picture")


def picture_path(name: str, size: str) -> str:
    return f"pictures/{name[:2]}/{name}-{size}.jpg"


def own_address(name: str) -> str:
    """How a listing's `images` name a picture that is already stored here."""
    return f"/pictures/{name}-large.jpg"


def own_name(image: str) -> str:
    """The name in one of our own addresses. Empty for any other image."""
    return found[1] if (found := _OWN_ADDRESS.fullmatch(image)) else ""


def is_stored(name: str) -> bool:
    return all(default_storage.exists(picture_path(name, size)) for size in SIZES)


def store_picture(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise RefusalError(fill(gettext(TOO_LARGE), most=MAX_BYTES // 2**20))
    name = hashlib.sha256(data).hexdigest()[:32]
    missing = [size for size in SIZES if not default_storage.exists(picture_path(name, size))]
    if missing:
        image = _decode(data)
        for size in missing:
            image.thumbnail((SIZES[size], SIZES[size]))
            encoded = io.BytesIO()
            image.save(encoded, "JPEG", quality=85, comment=b"")
            default_storage.save(picture_path(name, size), ContentFile(encoded.getvalue()))
    return name


def _decode(data: bytes) -> Image.Image:
    try:
        opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        if opened.width * opened.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        opened.draft("RGB", (SIZES["large"], SIZES["large"]))  # a JPEG decodes at a fraction
        image = ImageOps.exif_transpose(opened)
        if image.mode == "I;16":  # converting would clip it to white
            image = image.point(lambda value: value / 256)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        return image.convert("RGB")
    except Image.DecompressionBombError as error:
        raise RefusalError(fill(gettext(TOO_MANY_PIXELS), most=MAX_PIXELS)) from error
    except Exception as error:  # Pillow's decoders raise all kinds at a damaged file
        raise RefusalError(gettext(NOT_A_PICTURE)) from error
