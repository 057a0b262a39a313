"""Decides one offer's suggested price, and says why in plain words."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from pricing.guard_rails import allowed_price, largest_step
from pricing.policy.plans import Obstacle, Plan
from pricing.policy.states import HOLD, STEP_PERCENT
from pricing.terms import Terms

ShowMoney = Callable[[int], str]

_SHORT_STOCK_DAYS = 30
_OBSTACLES = {
    Obstacle.FEW_SALES: "Too little sales history to estimate demand.",
    Obstacle.ONE_PRICE: "Too little history at different prices to estimate demand.",
    Obstacle.UNTRIED_PRICE: "Too little sales history near this price to estimate demand.",
    Obstacle.GUESSED_PRICES: "Too little history: it lacks the price on days without a sale.",
    Obstacle.NO_RESPONSE: "Past sales did not fall as the price rose, so demand is unclear.",
    Obstacle.POOR_FIT: "The demand model predicted your latest sales poorly, so it is not used.",
    Obstacle.NO_COST: "The demand model needs this offer's cost at its nightly training.",
}
_STEP_TOO_SMALL = f"Keep the price: {STEP_PERCENT}% of it is less than the smallest coin."


class Basis(StrEnum):
    """What a suggestion rests on, strongest first. The values are fit to show."""

    MODEL = "demand model"
    RULE = "rule"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Advice:
    price: int
    basis: Basis
    reason: str


def advise(terms: Terms, plan: Plan | Obstacle, money: ShowMoney) -> Advice:
    if terms.cost is not None and terms.price < terms.cost:
        return _stop_the_loss(terms, money(terms.cost))
    if terms.stock == 0:
        return Advice(terms.price, Basis.NONE, "Out of stock, so there is nothing to price.")
    if not largest_step(terms.price):
        return Advice(terms.price, Basis.NONE, _STEP_TOO_SMALL)
    if isinstance(plan, Plan) and terms.cost is not None:
        return _follow_plan(terms, terms.cost, plan, money)
    obstacle = plan if isinstance(plan, Obstacle) else Obstacle.NO_COST
    rule = _match_rival(terms, money)
    return Advice(rule.price, rule.basis, f"{_OBSTACLES[obstacle]} {rule.reason}")


def _stop_the_loss(terms: Terms, cost: str) -> Advice:
    price = allowed_price(terms, terms.price + largest_step(terms.price))
    loss = f"The price is below your cost of {cost}"
    if price == terms.price:
        reason = f"{loss}, by more than one {STEP_PERCENT}% step can mend. Check both."
        return Advice(price, Basis.NONE, reason)
    return Advice(price, Basis.RULE, f"{loss}. Raise it to stop selling at a loss.")


def _match_rival(terms: Terms, money: ShowMoney) -> Advice:
    if terms.rival_price is None:
        return Advice(terms.price, Basis.NONE, "There is no comparable rival offer to match.")
    rival = f"the lowest rival price, {money(terms.rival_price)}"
    if terms.rival_price == terms.price:
        return Advice(terms.price, Basis.RULE, f"You already match {rival}.")
    if terms.rival_price < terms.price:
        if terms.cost is None:
            reason = f"You are above {rival}, but no cut is suggested until you give your cost."
            return Advice(terms.price, Basis.NONE, reason)
        if terms.rival_price <= terms.cost:
            reason = f"Keep the price: matching {rival}, would earn nothing over your cost."
            return Advice(terms.price, Basis.RULE, reason)
    price = allowed_price(terms, terms.rival_price)
    action = "match" if price == terms.rival_price else f"move {STEP_PERCENT}% towards"
    return Advice(price, Basis.RULE, f"The plain rule is to {action} {rival}.")


def _follow_plan(terms: Terms, cost: int, plan: Plan, money: ShowMoney) -> Advice:
    move = plan.move(terms)
    if move is None:
        reason = (
            "Your price, your cost or the rival offers have changed too much since the demand"
            " model was trained. Keep the price until it has trained again tonight."
        )
        return Advice(terms.price, Basis.NONE, reason)
    price = allowed_price(terms, terms.price + move * largest_step(terms.price))
    if move == HOLD:
        reason = "Keep the price: by the demand model, a step either way would gain little or lose."
    elif price <= cost:
        price, reason = terms.price, "Keep the price: a step down would leave no margin."
    elif price > terms.price:
        reason = _why_raise(terms, cost, plan, price)
    else:
        reason = _why_cut(terms, cost, plan, price)
    if rival := terms.rival_price:
        if price < rival <= terms.price:
            reason += f" It takes you under the lowest rival price, {money(rival)}."
        else:
            reason += f" The lowest rival price is {money(rival)}."
    if plan.is_rough:
        reason += " This is a rough estimate, which leans on your markup and your other offers."
    return Advice(price, Basis.MODEL, reason)


def _evidence(plan: Plan) -> str:
    return "the demand model points" if plan.is_rough else "your past sales point"


def _why_raise(terms: Terms, cost: int, plan: Plan, price: int) -> str:
    ratio = plan.sales_ratio(terms, price)
    effect = f"Raise the price: {_evidence(plan)} to about {1 - ratio:.0%} fewer units"
    if ratio * (price - cost) > terms.price - cost:
        return f"{effect}, which the wider margin makes up for."
    if terms.stock is not None and (days := terms.stock / plan.daily_units) < _SHORT_STOCK_DAYS:
        lasts = f"about {days:.0f} days" if days >= 1.5 else "about a day or less"
        return f"{effect}, but your stock lasts {lasts} and may sell out before a delivery."
    return f"{effect}, but it is a step towards a price that should pay better."


def _why_cut(terms: Terms, cost: int, plan: Plan, price: int) -> str:
    ratio = plan.sales_ratio(terms, price)
    effect = f"Lower the price: {_evidence(plan)} to about {ratio - 1:.0%} more units"
    if ratio * (price - cost) > terms.price - cost:
        return f"{effect}, which makes up for the thinner margin."
    if terms.rival_price is not None and terms.rival_price <= price:
        return f"{effect}, and it is a step towards being the cheapest."
    return f"{effect}, which nearly makes up for the thinner margin and moves stock sooner."
