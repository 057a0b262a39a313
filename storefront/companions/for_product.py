"""The three lists under a product, which never share a product, and the set that one press adds."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest
from django.utils.translation import ngettext

from catalog.models import Product
from core.money import store_currency
from core.sentences import fill
from recommend.companions import also_liked, bought_with
from recommend.hybrid import Ranking
from recommend.lists import Lists
from storefront.cards import card_lists
from storefront.cart.buttons import AddForms
from storefront.companions.picks import Pick, buttons, picks
from storefront.product.offer_wording import variant_name
from storefront.product.offers import ShownOffer
from storefront.shopper import coverage_for

_TOGETHER, _LIKED, _SIMILAR = 2, 6, 12


def lists_context(
    request: HttpRequest, lists: Lists, product: Product, best: ShownOffer | None, forms: AddForms
) -> dict[str, Any]:
    """`best` is the offer that the page's main button adds."""
    together = bought_with(lists, product.id, limit=_TOGETHER)
    liked = also_liked(lists, product.id, limit=_LIKED, without=_ids(together))
    taken = _ids(together) + _ids(liked)
    similar = lists.similar_to(product, limit=_SIMILAR + len(taken))
    others = [entry for entry in similar.entries if entry.product_id not in taken][:_SIMILAR]
    bought, liked_cards, similar_cards = card_lists(
        together,
        liked,
        Ranking(others, similar.total),
        history=lists.history,
        page_product_id=product.id,
    )
    context: dict[str, Any] = {"liked": liked_cards, "cards": similar_cards}
    if found := picks(bought, coverage_for(request), [best.offer.shop] if best else []):
        context["together"] = {
            "cards": [each.card for each in found],
            "buttons": buttons(found, forms),
            "set": best and _set(best, [each for each in found if not each.has_variants], forms),
        }
    return context


def _ids(ranking: Ranking) -> list[int]:
    return [entry.product_id for entry in ranking.entries]


def _set(best: ShownOffer, others: Sequence[Pick], forms: AddForms) -> dict[str, Any] | None:
    if not others:
        return None
    money = store_currency().display
    prices = {each.id: each.price for each in (best.offer, *(pick.offer for pick in others))}
    label = ngettext("Add %(count)s item to cart", "Add %(count)s items to cart", len(prices))
    return {
        "variant": variant_name(best) if best.likeness else "",
        "price": money(best.offer.price),
        "others": [(pick.card.title, money(pick.offer.price)) for pick in others],
        "total": money(sum(prices.values())),
        "form": forms.several(prices, fill(label, count=len(prices)), "set-items"),
    }
