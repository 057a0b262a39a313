"""Changes that look like slips, and so wait to be confirmed."""

# A lost decimal mark makes it 100. Half of that allows for a real change on top.
FAR_OFF = 50


def is_far_off(old_price: int | None, new_price: int | None) -> bool:
    if not old_price or not new_price:
        return False
    return max(old_price, new_price) >= FAR_OFF * min(old_price, new_price)
