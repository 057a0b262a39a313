"""A shop's corrections to its column maps, remembered for the next file with a header like it."""

from collections.abc import Sequence

from catalog.importing.layout import ColumnMap, Layout
from catalog.models import SavedColumnMap
from core.tables.header import heading_key
from shops.models import Shop

# A supplier may add a column or two. Another file that shares a few headings is not the same.
_LEAST_OVERLAP = 0.7
_MOST_MAPS = 50


def remembered_map(shop: Shop, headings: Sequence[str]) -> ColumnMap:
    saved = _saved_map(shop, headings)
    return ColumnMap(saved.format, saved.columns) if saved else ColumnMap()


def remember_map(shop: Shop, layout: Layout) -> None:
    corrections, headings = layout.corrections, layout.header.cells
    if corrections.format or corrections.columns:
        saved = _saved_map(shop, headings) or SavedColumnMap(shop=shop)
        saved.headings = sorted(_keys(headings))
        saved.format, saved.columns = corrections.format, dict(corrections.columns)
        saved.save()
        for oldest in shop.column_maps.order_by("-id")[_MOST_MAPS:]:
            oldest.delete()


def _saved_map(shop: Shop, headings: Sequence[str]) -> SavedColumnMap | None:
    keys = _keys(headings)

    def overlap(saved: SavedColumnMap) -> float:
        return len(keys.intersection(saved.headings)) / len(keys.union(saved.headings))

    best = max(shop.column_maps.all() if shop.id else (), key=overlap, default=None)
    return best if best and overlap(best) >= _LEAST_OVERLAP else None


def _keys(headings: Sequence[str]) -> set[str]:
    return {heading_key(each) for each in headings if each}
