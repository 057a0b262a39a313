"""The limits on every suggested price, whatever proposed it."""

from pricing.policy.states import STEP_PERCENT
from pricing.terms import Terms


def largest_step(price: int) -> int:
    return price * STEP_PERCENT // 100


def allowed_price(terms: Terms, wanted: int) -> int:
    """As near to `wanted` as the limits allow, or the present price if they allow no move."""
    step = largest_step(terms.price)
    # Without a cost, any cut might sell at a loss.
    lowest = terms.price if terms.cost is None else max(terms.price - step, terms.cost)
    highest = terms.price + step
    return min(max(wanted, lowest), highest) if lowest <= highest else terms.price
