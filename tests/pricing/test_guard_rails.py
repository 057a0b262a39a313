from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models import Store
from core.money import Currency
from core.store import current_store
from pricing.advice import advise
from pricing.policy.plans import Obstacle, Plan
from pricing.policy.states import DOWN, HOLD, SHAPE, UP
from pricing.terms import Terms


@st.composite
def situations(draw):
    """Terms, with no plan or with one that always makes the same move, however unwise."""
    price = draw(st.integers(1, 300) | st.integers(1, 10**13))
    near = st.floats(0.85, 1.15).map(lambda share: max(1, round(price * share)))
    amount = st.none() | near | st.integers(1, 2 * price)
    terms = Terms(price, draw(amount), draw(st.none() | st.integers(0, 10**6)), draw(amount))
    plan = Plan(
        offer_id=1,
        price=draw(near),
        cost=terms.cost or price // 2,
        rival_price=terms.rival_price or 0,
        demand_level=1,
        lot=1.0,
        daily_units=2.0,
        elasticity=-3.0,
        cheapest_effect=0.2,
        is_rough=False,
        policy=np.full(SHAPE, draw(st.sampled_from([DOWN, HOLD, UP]))),
    )
    return terms, draw(st.just(plan) | st.sampled_from(Obstacle))


@pytest.mark.parametrize("code", ["JPY", "USD", "KWD"])
@settings(max_examples=250)
@given(situation=situations())
def test_no_suggestion_breaks_the_limits(code, situation):
    terms, plan = situation
    currency = Currency(code)
    advice = advise(terms, plan, currency.display)
    price, suggested = (Decimal(currency.plain(each)) for each in (terms.price, advice.price))
    assert isinstance(advice.price, int)
    assert abs(suggested - price) <= price * Decimal("0.05")
    if suggested != price:
        assert advice.price >= (terms.price if terms.cost is None else terms.cost)
    assert advice.reason.endswith(".")


@pytest.mark.parametrize(
    ("code", "price", "rival", "suggested"),
    [
        ("JPY", "999", "800", "950"),
        ("JPY", "19", "15", "19"),
        ("USD", "9.99", "8.00", "9.50"),
        ("KWD", "0.999", "0.800", "0.950"),
    ],
)
def test_a_step_is_rounded_towards_the_present_price(market, code, price, rival, suggested):
    Store.objects.update_or_create(id=1, defaults={"currency": code})
    current_store.forget()
    market.offer("ours", price=price, cost=Decimal(rival) / 5)
    market.offer("theirs", price=rival)
    [row] = market.operator.export("prices", "--shop", "ours")
    assert (row["price"], row["suggested_price"]) == (price, suggested)
