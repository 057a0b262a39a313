import numpy as np
import pytest
from django.template import Context, Template

from catalog.editing.takedowns import take_down
from catalog.models import Listing
from recommend.hybrid import Entry, Parts, Ranking
from recommend.reasons import Reason, Why
from recommend.steps import NO_STEPS, Act, History
from storefront.cards import cards
from tests.queries import counted_queries
from tests.steps import steps_of


@pytest.fixture
def suggest(operator):
    """The card of a mug, suggested because of another shop's product."""

    def suggest(why, title="Red teapot", acts=(), on_its_page=False):
        operator.catalog("a", [{"sku": 1, "title": "Mug", "price": 5}])
        operator.catalog("b", [{"sku": 1, "title": title, "price": 5}])
        mug, named = (operator.product_ids(shop)["1"] for shop in "ab")
        history = History.of(np.concatenate([NO_STEPS, *(steps_of([named], a, 0) for a in acts)]))
        ranking = Ranking([Entry(mug, 0, Parts(0, 0, 0), Reason(why, named))], 1)
        with counted_queries() as queries:
            (card,) = cards(ranking, history=history, page_product_id=named * on_its_page)
        assert len(queries) == 1
        return card

    return suggest


def test_every_reason_has_words_of_its_own(suggest):
    assert len({suggest(why).reason.text for why in Why}) == len(Why)


@pytest.mark.parametrize(
    ("acts", "text"),
    [
        ((), "Similar to Red teapot"),
        ((Act.SEARCH,), "Similar to Red teapot"),
        ((Act.VIEW,), "Like Red teapot, which you viewed"),
        ((Act.CART, Act.VIEW), "Like Red teapot, which you added to your cart"),
        ((Act.PURCHASE, Act.CART, Act.VIEW), "Like Red teapot, which you bought"),
    ],
)
def test_a_reason_claims_only_what_the_shopper_did(suggest, acts, text):
    assert suggest(Why.SIMILAR, acts=acts).reason.text == text


def test_a_products_own_page_does_not_repeat_its_title(suggest):
    assert suggest(Why.SAME_BRAND, on_its_page=True).reason.text == "From the same brand"


def test_a_title_is_shortened_and_stays_text(suggest):
    card = suggest(Why.SAME_BRAND, "<5 & 50%(s)> \u202eإبريق with a very long title indeed")
    html = Template('{% include "parts/cards.html" %}').render(Context({"cards": [card]}))
    assert "Same brand as <bdi>&lt;5 &amp; 50%(s)&gt; إبريق with a very…</bdi>" in html
    assert card.reason.text == "Same brand as \u2068<5 & 50%(s)> إبريق with a very…\u2069"


def test_a_long_title_gives_up_its_details_first(suggest):
    card = suggest(Why.SIMILAR, "Kelvaro Axis Laptop, 16 inch, 8 GB RAM, Silver")
    assert card.reason.text == "Similar to Kelvaro Axis Laptop"


def test_a_product_that_has_left_the_store_is_not_named(operator):
    operator.catalog("a", [{"sku": 1, "title": "Green teapot", "price": 5}])
    operator.catalog("b", [{"sku": 1, "title": "Red teapot", "price": 5}])
    ids = [operator.product_ids(shop)["1"] for shop in "ab"]
    ranking = Ranking([Entry(ids[0], 0, Parts(0, 0, 0), Reason(Why.SIMILAR, ids[1]))], 1)
    assert cards(ranking)[0].reason.product_id == ids[1]
    take_down(Listing.objects.get(product=ids[1]).id, "Counterfeit")
    reason = cards(ranking)[0].reason
    assert (reason.text, reason.product_id) == ("Something to discover", None)
