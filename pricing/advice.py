"""Decides one offer's suggested price, and says why in plain words."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from core.locales import percent
from pricing.guard_rails import allowed_price, largest_step
from pricing.policy.plans import Obstacle, Plan
from pricing.policy.states import HOLD, STEP_PERCENT
from pricing.terms import Terms

ShowMoney = Callable[[int], str]

_SHORT_STOCK_DAYS = 30
_OBSTACLES = {
    Obstacle.FEW_SALES: gettext_lazy("Too little sales history to estimate demand."),
    Obstacle.ONE_PRICE: gettext_lazy("Too little history at different prices to estimate demand."),
    Obstacle.UNTRIED_PRICE: gettext_lazy(
        "Too little sales history near this price to estimate demand."
    ),
    Obstacle.GUESSED_PRICES: gettext_lazy(
        "Too little history: it lacks the price on days without a sale."
    ),
    Obstacle.NO_RESPONSE: gettext_lazy(
        "Past sales did not fall as the price rose, so demand is unclear."
    ),
    Obstacle.POOR_FIT: gettext_lazy(
        "The demand model predicted your latest sales poorly, so it is not used."
    ),
    Obstacle.NO_COST: gettext_lazy(
        "The demand model needs this offer's cost at its nightly training."
    ),
}


class Basis(StrEnum):
    """What a suggestion rests on, strongest first."""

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
        return Advice(terms.price, Basis.NONE, _("Out of stock, so there is nothing to price."))
    if not largest_step(terms.price):
        reason = _("Keep the price: %(step)s of it is less than the smallest coin.")
        return Advice(terms.price, Basis.NONE, reason % {"step": _step()})
    if isinstance(plan, Plan) and terms.cost is not None:
        return _follow_plan(terms, terms.cost, plan, money)
    obstacle = plan if isinstance(plan, Obstacle) else Obstacle.NO_COST
    rule = _match_rival(terms, money)
    return Advice(rule.price, rule.basis, f"{_OBSTACLES[obstacle]} {rule.reason}")


def _step() -> str:
    return percent(STEP_PERCENT / 100)


def _stop_the_loss(terms: Terms, cost: str) -> Advice:
    price = allowed_price(terms, terms.price + largest_step(terms.price))
    if price == terms.price:
        reason = _(
            "The price is below your cost of %(cost)s, by more than one %(step)s step can mend."
            " Check both."
        )
        return Advice(price, Basis.NONE, reason % {"cost": cost, "step": _step()})
    reason = _("The price is below your cost of %(cost)s. Raise it to stop selling at a loss.")
    return Advice(price, Basis.RULE, reason % {"cost": cost})


def _match_rival(terms: Terms, money: ShowMoney) -> Advice:
    if terms.rival_price is None:
        return Advice(terms.price, Basis.NONE, _("There is no comparable rival offer to match."))
    figures = {"price": money(terms.rival_price), "step": _step()}
    if terms.rival_price == terms.price:
        reason = _("You already match the lowest rival price, %(price)s.")
        return Advice(terms.price, Basis.RULE, reason % figures)
    if terms.rival_price < terms.price:
        if terms.cost is None:
            reason = _(
                "You are above the lowest rival price, %(price)s, but no cut is suggested until"
                " you give your cost."
            )
            return Advice(terms.price, Basis.NONE, reason % figures)
        if terms.rival_price <= terms.cost:
            reason = _(
                "Keep the price: matching the lowest rival price, %(price)s, would earn nothing"
                " over your cost."
            )
            return Advice(terms.price, Basis.RULE, reason % figures)
    price = allowed_price(terms, terms.rival_price)
    if price == terms.rival_price:
        reason = _("The plain rule is to match the lowest rival price, %(price)s.")
    else:
        reason = _("The plain rule is to move %(step)s towards the lowest rival price, %(price)s.")
    return Advice(price, Basis.RULE, reason % figures)


def _follow_plan(terms: Terms, cost: int, plan: Plan, money: ShowMoney) -> Advice:
    move = plan.move(terms)
    if move is None:
        reason = _(
            "Your price, your cost or the rival offers have changed too much since the demand"
            " model was trained. Keep the price until it has trained again tonight."
        )
        return Advice(terms.price, Basis.NONE, reason)
    price = allowed_price(terms, terms.price + move * largest_step(terms.price))
    if move == HOLD:
        reason = _(
            "Keep the price: by the demand model, a step either way would gain little or lose."
        )
    elif price <= cost:
        price, reason = terms.price, _("Keep the price: a step down would leave no margin.")
    elif price > terms.price:
        reason = _why_raise(terms, cost, plan, price)
    else:
        reason = _why_cut(terms, cost, plan, price)
    sentences = [reason]
    if rival := terms.rival_price:
        if price < rival <= terms.price:
            standing = _("It takes you under the lowest rival price, %(price)s.")
        else:
            standing = _("The lowest rival price is %(price)s.")
        sentences.append(standing % {"price": money(rival)})
    if plan.is_rough:
        sentences.append(
            _("This is a rough estimate, which leans on your markup and your other offers.")
        )
    return Advice(price, Basis.MODEL, " ".join(sentences))


def _why_raise(terms: Terms, cost: int, plan: Plan, price: int) -> str:
    ratio = plan.sales_ratio(terms, price)
    if plan.is_rough:
        effect = _("Raise the price: the demand model points to about %(share)s fewer units.")
    else:
        effect = _("Raise the price: your past sales point to about %(share)s fewer units.")
    if ratio * (price - cost) > terms.price - cost:
        why = _("The wider margin makes up for that.")
    elif terms.stock is not None and (days := terms.stock / plan.daily_units) < _SHORT_STOCK_DAYS:
        why = _short_stock(round(days))
    else:
        why = _("But it is a step towards a price that should pay better.")
    return f"{effect % {'share': percent(1 - ratio)}} {why}"


def _short_stock(days: int) -> str:
    if days <= 1:
        return _("But your stock lasts about a day or less and may sell out before a delivery.")
    return ngettext(
        "But your stock lasts about %(number)s day and may sell out before a delivery.",
        "But your stock lasts about %(number)s days and may sell out before a delivery.",
        days,
    ) % {"number": days}


def _why_cut(terms: Terms, cost: int, plan: Plan, price: int) -> str:
    ratio = plan.sales_ratio(terms, price)
    if plan.is_rough:
        effect = _("Lower the price: the demand model points to about %(share)s more units.")
    else:
        effect = _("Lower the price: your past sales point to about %(share)s more units.")
    if ratio * (price - cost) > terms.price - cost:
        why = _("That makes up for the thinner margin.")
    elif terms.rival_price is not None and terms.rival_price <= price:
        why = _("It is a step towards being the cheapest.")
    else:
        why = _("That nearly makes up for the thinner margin and moves stock sooner.")
    return f"{effect % {'share': percent(ratio - 1)}} {why}"
