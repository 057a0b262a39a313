"""Which product id each group of listings gets. Links and exports rely on its staying put."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from catalog.models import Listing, Product
from core.bulk import insert_defaults, update_rows


class Place(NamedTuple):
    page: int | None
    former_page: int | None
    is_public: bool
    came_by_merge: bool
    is_newcomer: bool


def assign_pages(
    groups: list[list[int]], before: Mapping[int, Place]
) -> tuple[list[int], set[int]]:
    """Returns each group's product, and the products that gained or lost a listing."""

    def claim(listing_id: int) -> float:
        """A page belongs to its public listings, and least to one that has just changed."""
        place = before[listing_id]
        weight = 1e-3 if place.is_newcomer else 0.5 if place.came_by_merge else 1
        return weight if place.is_public else 1e-9

    claims: dict[tuple[int, int], float] = defaultdict(float)
    for number, members in enumerate(groups):
        for id_ in members:
            if page := before[id_].page:
                claims[number, page] += claim(id_)
    # Last, a group with no page takes back one that a merge emptied.
    formers = {place.former_page for place in before.values() if place.former_page}
    emptied = set(
        Product.objects.filter(id__in=formers)
        .exclude(merged_into=None)
        .values_list("id", flat=True)
    )
    returns = [
        (number, former)
        for number, members in enumerate(groups)
        for id_ in members
        if (former := before[id_].former_page) and former in emptied
    ]
    pages: dict[int, int] = {}
    taken: set[int] = set()
    for number, page in (*sorted(claims, key=lambda pair: (-claims[pair], pair[1])), *returns):
        if number not in pages and page not in taken:
            pages[number] = page
            taken.add(page)
    homeless = sorted(set(range(len(groups))) - pages.keys(), key=lambda number: groups[number])
    pages.update(zip(homeless, insert_defaults(Product, len(homeless)), strict=True))

    moves = []
    redirects: dict[int, int | None] = dict.fromkeys(taken & emptied)
    touched: set[int] = set()
    for number, page in pages.items():
        for id_ in groups[number]:
            old = before[id_].page
            if old != page:
                is_left_empty = old is not None and old not in taken
                moves.append((page, old if is_left_empty else None, id_))
                touched |= {page, old or page}
                if old and is_left_empty:
                    redirects[old] = page
    update_rows(Listing, ("product", "former_product"), moves)
    update_rows(Product, ("merged_into",), ((page, old) for old, page in redirects.items()))
    return [pages[number] for number in range(len(groups))], touched
