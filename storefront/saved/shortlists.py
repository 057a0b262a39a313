"""What the shopper has saved and picked, as every page needs it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest

from storefront.saved.picks import comparison_url, read_picks
from storefront.saved.wishes import Wishes, read_wishes


@dataclass(frozen=True)
class Shortlists:
    wishes: Wishes
    picks: list[int]

    def has_saved(self, product_id: int, listing_ids: Iterable[int]) -> bool:
        return product_id in self._pages or not self._listings.isdisjoint(listing_ids)

    @property
    def wish_count(self) -> int:
        return len(self._pages)

    @property
    def comparison_url(self) -> str:
        return comparison_url(self.picks)

    @cached_property
    def _pages(self) -> set[int]:
        return {wish.product_id for wish in self.wishes}

    @cached_property
    def _listings(self) -> set[int]:
        return {wish.listing_id for wish in self.wishes}


def shortlists_of(request: HttpRequest | None) -> Shortlists:
    """Read once a request. An error page may come with no request, or before it has a user."""
    if not request or not hasattr(request, "user"):
        return Shortlists([], [])
    if "shortlists" not in vars(request):
        vars(request)["shortlists"] = Shortlists(read_wishes(request), read_picks(request))
    found: Shortlists = vars(request)["shortlists"]
    return found
