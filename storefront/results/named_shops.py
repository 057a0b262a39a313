"""The shops that a search seems to ask for."""

from django.urls import reverse

from storefront.results.listing import Listing

_MOST_SHOPS = 3


def named_shops(listing: Listing) -> list[tuple[str, str]]:
    """Names and addresses. A part of a name counts only if no product has that word."""
    typed, answer = listing.asked.query.casefold().split(), listing.answer
    strange = {word.casefold() for word in (*answer.unknown, *answer.corrections)}
    found = []
    for seller in listing.lists.shelf.sellers.values():
        name = seller.name.casefold().split()
        if name == typed or not strange.isdisjoint(name):
            rest = " ".join(word for word in typed if word not in name)
            query = {"q": rest} if rest else None
            found.append((seller.name, reverse("shop", args=[seller.slug], query=query)))
            if len(found) == _MOST_SHOPS:
                break
    return found
