from collections import defaultdict
from itertools import permutations

import numpy as np
import pytest

from recommend import baskets
from recommend.likes import liked_together
from recommend.steps import DAY, Act
from tests.steps import steps_of


def did(shopper, items, act=Act.PURCHASE, *, time=0, basket=0, stars=np.nan, polarity=np.nan):
    steps = steps_of(items, act, time)
    steps["shopper"], steps["basket"] = shopper, basket
    steps["stars"], steps["polarity"] = stars, polarity
    return steps


def in_order(parts):
    steps = np.concatenate(parts)
    return steps[np.argsort(steps["time"], kind="stable")]


def table(rows):
    return {
        (own, other): value
        for own in range(len(rows.starts) - 1)
        for other, value in zip(*(each.tolist() for each in rows.row(own)), strict=True)
    }


def bought(*parts):
    return table(baskets.bought_together(in_order(parts), 6000))


def liked(*parts):
    return set(table(liked_together(in_order(parts))))


BOTH_WAYS = {(1, 2): 2, (2, 1): 2}


def test_a_pair_needs_two_shoppers_however_often_one_buys_it():
    repeats = [did(1, [1, 2], time=day * DAY, basket=day) for day in range(1, 9)]
    assert bought(*repeats) == {}
    assert bought(*repeats, did(2, [2, 1, 1], basket=9)) == BOTH_WAYS


def test_signing_out_does_not_make_a_second_shopper():
    assert bought(did(1, [1, 2]), did(-1, [1, 2])) == {}
    assert bought(*(did(-guest, [1, 2]) for guest in range(1, 5))) == BOTH_WAYS


@pytest.mark.parametrize(
    ("first", "second", "is_one_basket"),
    [
        ({"basket": 2}, {"basket": 2, "time": DAY}, True),
        ({"basket": 2}, {"basket": 3}, False),
        ({}, {}, True),
        ({}, {"time": 1}, True),
        ({}, {"time": 3600}, False),
        ({}, {"act": Act.CART}, False),
        ({"act": Act.REVIEW}, {"act": Act.REVIEW}, False),
    ],
)
def test_a_basket_is_an_order_or_else_a_moment(first, second, is_one_basket):
    found = bought(did(1, [1, 2], basket=1), did(2, [1], **first), did(2, [2], **second))
    assert found == (BOTH_WAYS if is_one_basket else {})


def test_what_was_sent_back_does_not_count():
    orders = did(1, [1, 2]), did(2, [1, 2])
    assert bought(*orders, did(2, [2], Act.RETURN, time=DAY)) == {}
    assert bought(*orders, did(3, [2], Act.RETURN, time=DAY)) == BOTH_WAYS


def test_huge_orders_make_no_pairs():
    wholesale = [did(shopper, range(1, 5001), basket=shopper) for shopper in (1, 2)]
    assert bought(*wholesale, did(3, [1, 2]), did(4, [1, 2])) == BOTH_WAYS


def test_counting_in_turns_agrees_with_counting_by_hand(monkeypatch):
    monkeypatch.setattr(baskets, "_PAIRS_AT_A_TIME", 50)
    chance, orders, shoppers = np.random.default_rng(0), [], defaultdict(set)
    for number in range(1, 150):
        shopper, items = chance.integers(1, 30), chance.integers(1, 18, 3).tolist()
        orders.append(did(shopper, items, time=number, basket=number))
        for pair in permutations(set(items), 2):
            shoppers[pair].add(shopper)
    assert bought(*orders) == {pair: len(its) for pair, its in shoppers.items() if len(its) > 1}


def test_categories_are_paired_through_different_products():
    categories = np.array([0, 1, 1, 2, 2, 3, 3, 0])
    orders = [did(1, [1, 3, 7]), did(2, [2, 4, 7]), did(3, [5, 6]), did(4, [5, 6]), did(5, [1, 5])]
    assert set(table(baskets.category_pairs(in_order(orders), categories))) == {
        (1, 2),
        (2, 1),
        (3, 3),
    }


@pytest.mark.parametrize(
    ("then", "is_liked"),
    [
        ([{}], True),
        ([{"act": Act.REVIEW, "stars": 4}], True),
        ([{"act": Act.REVIEW, "polarity": 0.9}], True),
        ([{"act": Act.VIEW}, {"act": Act.CART}], False),
        ([{}, {"act": Act.REVIEW, "stars": 3, "polarity": 0.9}], False),
        ([{}, {"act": Act.REVIEW, "polarity": -0.9}], False),
        ([{}, {"act": Act.RETURN}], False),
        ([{}, {"act": Act.DISMISS}], False),
    ],
)
def test_a_like_is_a_purchase_or_praise_that_was_not_taken_back(then, is_liked):
    later = [did(2, [2], time=DAY, **each) for each in then]
    assert liked(did(1, [1, 2, 2]), did(2, [1]), *later) == (set(BOTH_WAYS) if is_liked else set())
