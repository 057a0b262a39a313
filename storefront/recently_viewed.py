from collections.abc import Sequence

from core.arrays import look_up
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.steps import Act
from storefront.cards import unranked


def recently_viewed(lists: Lists, *, limit: int, without: Sequence[int] = ()) -> Ranking:
    """Newest first, less what is hidden or cannot be bought now."""
    viewed = lists.history.having(Act.VIEW)
    unwanted = {*without, *lists.history.having(Act.DISMISS).tolist()}
    buyable = viewed[look_up(lists.shelf.buyable, viewed)].tolist()
    return unranked([id_ for id_ in buyable if id_ not in unwanted][:limit])
