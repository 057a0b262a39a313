"""Product pictures: checked, re-encoded and thumbnailed, and named by their content."""

import hashlib
import io

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageOps

from core.errors import RefusalError

MAX_BYTES = 20 * 2**20
MAX_PIXELS = 50_000_000
SIZES = {"large": 1200, "small": 480}
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def picture_path(name: str, size: str) -> str:
    return f"pictures/{name[:2]}/{name}-{size}.jpg"


def store_picture(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise RefusalError(f"it is larger than {MAX_BYTES // 2**20} MB")
    name = hashlib.sha256(data).hexdigest()[:32]
    missing = [size for size in SIZES if not default_storage.exists(picture_path(name, size))]
    if missing:
        image = _decode(data)
        for size in missing:
            image.thumbnail((SIZES[size], SIZES[size]))
            encoded = io.BytesIO()
            image.save(encoded, "JPEG", quality=85)
            default_storage.save(picture_path(name, size), ContentFile(encoded.getvalue()))
    return name


def _decode(data: bytes) -> Image.Image:
    try:
        opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        if opened.width * opened.height > MAX_PIXELS:
            raise RefusalError(f"it has more than {MAX_PIXELS:,} pixels")
        image = ImageOps.exif_transpose(opened)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise RefusalError("it is not a JPEG, PNG, WebP or GIF picture") from error
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
