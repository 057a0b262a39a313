"""What each act of a shopper counts for. Products 1-5, 6-10 and so on are alike in text."""

import numpy as np
import pytest

from recommend.reasons import Reason, Why
from recommend.steps import Act
from tests.recommend.ranker.stores import catalog_of, in_order, step, taste, trained

CATALOG = catalog_of(30, 5)


@pytest.fixture(scope="module")
def shopper():
    recommender = trained(CATALOG, in_order([step(30, by=9)]))
    return lambda *rows: taste(recommender, CATALOG.goods, *rows)


@pytest.fixture
def pull(shopper):
    """The score of a product like number 1, over that of one like 6, which is viewed last."""

    def pull(*rows, day=0):
        first, second = shopper(*rows, step(6, day=day)).of(np.array([2, 7]))
        return first / second

    return pull


def test_a_search_a_view_a_cart_addition_and_a_purchase_count_for_ever_more(pull):
    pulls = [pull(step(1, act)) for act in (Act.SEARCH, Act.VIEW, Act.CART, Act.PURCHASE)]
    assert np.all(np.diff(np.log(pulls)) > 0.3)


def test_a_rating_replaces_what_the_purchase_counted_for(pull):
    one, two, three, five = (
        pull(step(1, Act.PURCHASE), step(1, Act.REVIEW, stars=stars)) for stars in (1, 2, 3, 5)
    )
    assert one < two < pull(step(1)) < three < five


def test_old_acts_fade_but_never_to_nothing(pull):
    pulls = [pull(step(1), day=day) for day in (0, 30, 300, 3000)]
    assert np.all(np.diff(pulls) < 0)
    assert pulls[-1] > 100 * pull(day=3000)


def test_each_newer_product_fades_the_older_too(pull):
    assert pull(step(1), step(11), step(16)) < 0.6 * pull(step(11), step(16), step(1))


@pytest.mark.parametrize(
    "verdict",
    [
        step(3, Act.REVIEW, stars=1),
        step(3, Act.REVIEW, stars=2),
        step(3, Act.REVIEW, polarity=-0.9),
        step(3, Act.RETURN),
        step(3, Act.DISMISS),
    ],
)
def test_a_dislike_counts_against_like_products(pull, verdict):
    assert pull(step(3, Act.PURCHASE), verdict, step(1)) < 0.7 * pull(step(1))


def test_the_words_of_a_review_count_beside_its_stars(pull):
    bad, good = (pull(step(1, Act.REVIEW, stars=3, polarity=words)) for words in (-1, 1))
    assert bad < good / 4


@pytest.mark.parametrize("act", [Act.RETURN, Act.DISMISS])
def test_buying_it_afterwards_takes_a_return_or_a_dismissal_back_but_a_look_does_not(pull, act):
    before = step(1, Act.PURCHASE), step(1, act)
    assert pull(*before, step(1, Act.PURCHASE)) == pytest.approx(pull(step(1, Act.PURCHASE)))
    assert pull(*before, step(1)) < pull()


def test_a_purchase_does_not_take_a_low_rating_back(pull):
    """A review with no time comes before its own purchase."""
    assert pull(step(1, Act.REVIEW, stars=1), step(1, Act.PURCHASE)) < pull()


def test_a_search_leads_to_what_it_found_and_to_its_like(shopper):
    searcher = shopper(step(11), step(1, Act.SEARCH))
    assert {1, 2, 3, 4, 5} <= set(searcher.leads.ids.tolist())
    assert 11 not in searcher.leads.ids
    assert searcher.reasons(np.array([1, 2, 12])) == [
        Reason(Why.SEARCHED),
        Reason(Why.SEARCHED),
        Reason(Why.SIMILAR, 11),
    ]
