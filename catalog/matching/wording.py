"""A page's words and pictures. Once listings share a page, uploads no longer change them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from catalog.matching.comparing.differences import contradictions
from catalog.matching.comparing.profiles import Profile
from catalog.models import KeptWording, Listing, ShopCategory
from core.bulk import insert_rows

_KEPT = ("title", "brand", "model", "description", "attributes", "pictures", "category_path")
# By field: the listing that gave it, and the value.
_Parts = dict[str, list[Any]]


class Wording(NamedTuple):
    title: str
    brand: str
    model: str
    description: str
    attributes: dict[str, str]
    pictures: list[str]
    category_id: int | None


def read_page(product_id: int) -> tuple[Wording, dict[int, list[str]]] | None:
    """Its wording, and each public listing's own pictures by id. None if it has no such listing."""
    listings = _listings([product_id]).get(product_id)
    if not listings:
        return None
    kept = _kept([product_id]).get(product_id, {}) if len(listings) > 1 else {}
    galleries = {each["id"]: each["pictures"] for each in listings}
    return _wording(_completed(kept, listings), listings), galleries


def keep_wording(product_ids: Collection[int]) -> dict[int, Wording]:
    """For pages with several listings. Call inside `catalog_write`."""
    if not product_ids:
        return {}
    kept, listings = _kept(product_ids), _listings(product_ids)
    parts = {id_: _completed(kept.get(id_, {}), its) for id_, its in listings.items()}
    _store({id_: its for id_, its in parts.items() if its != kept.get(id_)})
    return {id_: _wording(parts[id_], its) for id_, its in listings.items()}


def adopt_wording(product_id: int, listing_id: int) -> None:
    """Take all that this listing says now. Call inside `catalog_write`, and refresh the card."""
    listings = _listings([product_id])[product_id]
    _store(
        {product_id: _completed({}, sorted(listings, key=lambda each: each["id"] != listing_id))}
    )


def _completed(kept: _Parts, listings: Sequence[Mapping[str, Any]]) -> _Parts:
    """A part goes when its listing leaves the page. The first listing that can fills a gap."""
    is_shared = len({each["shop"] for each in listings}) > 1
    present = {each["id"] for each in listings if is_shared}
    parts = {name: part for name, part in kept.items() if part[0] in present}
    if "title" in parts and _is_outdated(parts["title"][1], listings):
        parts = {}
    for each in listings:
        for name in _KEPT:
            if each[name]:
                parts.setdefault(name, [each["id"], each[name]])
    return parts


def _is_outdated(title: str, listings: Sequence[Mapping[str, Any]]) -> bool:
    """Edits that each kept the listings together may have left a page for black selling silver."""
    titles = {each["title"] for each in listings}
    kept = Profile(0, 0, title)
    return title not in titles and any(contradictions(kept, Profile(1, 1, t)) for t in titles)


def _wording(parts: _Parts, listings: Sequence[Mapping[str, Any]]) -> Wording:
    # The path is kept, and not its category, so that the page follows the operator's edits of
    # the tree.
    giver, path = parts.get("category_path", (None, ""))
    category_ids = [each["category"] for each in listings if each["category_path"] == path]
    if path and not category_ids:
        shop_id = next(each["shop"] for each in listings if each["id"] == giver)
        places = ShopCategory.objects.filter(shop=shop_id, path=path)
        category_ids = list(places.values_list("category", flat=True))
    category_ids += [each["category"] for each in listings]
    blank = Wording("", "", "", "", {}, [], next(filter(None, category_ids), None))
    return blank._replace(**{name: parts[name][1] for name in parts.keys() & Wording._fields})


def _listings(product_ids: Collection[int]) -> dict[int, list[Mapping[str, Any]]]:
    """By page, the one that was there first and then the others as they came."""
    listings = defaultdict[int, list[Mapping[str, Any]]](list)
    public = Listing.objects.public().filter(product__in=product_ids)
    rows = public.values("id", "shop", "product", "category", "merge", *_KEPT)
    for row in sorted(rows, key=lambda row: row["merge"] or 0):
        listings[row["product"]].append(row)
    return listings


def _kept(product_ids: Collection[int]) -> dict[int, _Parts]:
    return dict(KeptWording.objects.filter(product__in=product_ids).values_list("product", "parts"))


def _store(parts: Mapping[int, _Parts]) -> None:
    insert_rows(KeptWording, ("product", "parts"), parts.items(), unique=("product",), replace=True)
