"""A page's words and pictures. Once listings share a page, uploads no longer change them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from catalog.matching.comparing.differences import contradictions
from catalog.matching.comparing.profiles import Profile
from catalog.models import KeptWording, Listing, ShopCategory
from core.bulk import insert_rows
from core.compiled import Slot
from core.joint_query import Parts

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


def page_sources(product: Slot) -> Parts:
    """What `read_page` needs, to be fetched with the rest of the page."""
    return {
        "listings": Listing.objects.public()
        .filter(product=product)
        .values_list("id", "shop", "merge", "former_product", *_KEPT),
        "kept": KeptWording.objects.filter(product=product).values_list("parts"),
    }


def read_page(rows: Mapping[str, list[Any]]) -> tuple[Wording, dict[int, Any]] | None:
    """Its wording, less the category, and its listings by id. None if it has no public listing."""
    listings = sorted(
        rows["listings"], key=lambda row: (row.merge or 0, row.former_product or 0, row.id)
    )
    if not listings:
        return None
    kept = rows["kept"][0].parts if rows["kept"] and len(listings) > 1 else {}
    parts = _completed(kept, [each._asdict() for each in listings])
    return _wording(parts), {each.id: each for each in listings}


def keep_wording(product_ids: Collection[int]) -> dict[int, Wording]:
    """For pages with several listings. Call inside `catalog_write`."""
    if not product_ids:
        return {}
    kept, listings = _kept(product_ids), _listings(product_ids)
    parts = {id_: _completed(kept.get(id_, {}), its) for id_, its in listings.items()}
    _store({id_: its for id_, its in parts.items() if its != kept.get(id_)})
    return {id_: _wording(parts[id_], _category(parts[id_], its)) for id_, its in listings.items()}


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


def _category(parts: _Parts, listings: Sequence[Mapping[str, Any]]) -> int | None:
    # The path is kept, and not its category, so that the page follows the operator's edits of
    # the tree.
    giver, path = parts.get("category_path", (None, ""))
    category_ids = [each["category"] for each in listings if each["category_path"] == path]
    if path and not category_ids:
        shop_id = next(each["shop"] for each in listings if each["id"] == giver)
        places = ShopCategory.objects.filter(shop=shop_id, path=path)
        category_ids = list(places.values_list("category", flat=True))
    category_ids += [each["category"] for each in listings]
    return next(filter(None, category_ids), None)


def _wording(parts: _Parts, category_id: int | None = None) -> Wording:
    blank = Wording("", "", "", "", {}, [], category_id)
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
