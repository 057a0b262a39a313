"""A listing's pictures in a form: uploaded, ordered and removed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.translation import gettext

from catalog.editing.finding import whole_number
from catalog.pictures.problems import shown_problem
from catalog.pictures.sources import recall, source_key
from catalog.pictures.storing import MAX_BYTES, own_address, own_name, store_picture
from core.errors import RefusalError
from core.sentences import fill
from shops.models import Shop


class Thumbnail(NamedTuple):
    image: str
    picture: str  # empty until it has loaded
    problem: str


def thumbnails(shop: Shop, images: Sequence[str]) -> list[Thumbnail]:
    keys = {image: source_key(shop.id, image) for image in images}
    known = recall(keys.values())
    return [
        Thumbnail(image, outcome.name, shown_problem(outcome.problem))
        if (outcome := known.get(key))
        else Thumbnail(image, own_name(image), "")
        for image, key in keys.items()
    ]


def arranged_images(form: QueryDict) -> list[str]:
    """The form's images that were not removed, in the order of their typed positions."""
    removed = set(form.getlist("remove-image"))
    places = []
    rows = zip(form.getlist("image"), form.getlist("image-position"), strict=False)
    for shown, (image, typed) in enumerate(rows, 1):
        wanted = shown if (number := whole_number(typed)) is None else number
        if image not in removed:
            # Of two with one number, the one that was moved there takes the place.
            places.append((wanted, wanted - shown, image))
    return [image for *_, image in sorted(places)]


def store_uploads(files: Iterable[UploadedFile]) -> tuple[list[str], list[str]]:
    """The addresses of those that are pictures, and what is wrong with each of the others."""
    images, problems = [], []
    for file in files:
        try:
            images.append(own_address(store_picture(file.read(MAX_BYTES + 1))))
        except RefusalError as reason:
            problems.append(
                fill(gettext("%(file)s was not added: %(reason)s."), file=file.name, reason=reason)
            )
    return images, problems
