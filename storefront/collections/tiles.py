"""Collections as the home page, their own list and the API show them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.urls import reverse
from django.utils.text import slugify

from catalog.models import Product
from core.bulk import among
from recommend.collections.live import Membership, membership
from recommend.collections.model import Collection
from recommend.lists import Lists
from search.live import Snapshot
from storefront.cards import picture_url

_ON_HOME_PAGE = 6
_FACES_TRIED = 4  # as not every product has a picture


@dataclass(frozen=True)
class Tile:
    id: int
    name: str
    keywords: Sequence[str]
    url: str
    products: int
    picture: str | None


def collection_url(collection: Collection) -> str:
    slug = slugify(" ".join(collection.phrases), allow_unicode=True) or "collection"
    return reverse("collection", args=[collection.id, slug])


def all_tiles(catalog: Snapshot) -> list[Tile]:
    return _tiles(membership(catalog))


def home_tiles(lists: Lists) -> list[Tile]:
    """For strangers. A shopper with a history gets their own list instead."""
    return [] if lists.is_personal else _varied(membership(lists.catalog))


@lru_cache(maxsize=1)
def _varied(members: Membership) -> list[Tile]:
    """The largest, but each department's first before any department's second."""
    tiles, seen, turns = _tiles(members), Counter[int](), {}
    for tile in tiles:
        department = members.stocked[tile.id].department
        turns[tile.id] = seen[department]
        seen[department] += 1
    return sorted(tiles, key=lambda tile: turns[tile.id])[:_ON_HOME_PAGE]


@lru_cache(maxsize=1)
def _tiles(members: Membership) -> list[Tile]:
    faces = {id_: each.best.ids[:_FACES_TRIED].tolist() for id_, each in members.stocked.items()}
    if not faces:
        return []
    products = Product.objects.filter(id__in=among([id_ for ids in faces.values() for id_ in ids]))
    pictures = dict(products.values_list("id", "picture"))
    return [
        Tile(
            id_,
            each.collection.name,
            each.collection.keywords,
            collection_url(each.collection),
            each.products,
            picture_url(next(filter(None, map(pictures.get, faces[id_])), ""), "small"),
        )
        for id_, each in members.stocked.items()
    ]
