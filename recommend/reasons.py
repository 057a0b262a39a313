"""Why a product is in a list. The storefront puts these into words."""

from enum import StrEnum
from typing import NamedTuple


class Why(StrEnum):
    # These name a product of the shopper's history, or of the page or cart.
    SIMILAR = "similar"  # alike in text
    ALSO_CHOSEN = "also_chosen"  # shoppers who chose that one chose this too
    BOUGHT_TOGETHER = "bought_together"
    ALSO_LIKED = "also_liked"  # several shoppers liked both
    PAIRED_CATEGORY = "paired_category"  # several bought its category together with that one's
    SAME_BRAND = "same_brand"
    SAME_CATEGORY = "same_category"

    SEARCHED = "searched"  # a recent search found it, or one like it
    LIKE_YOU = "like_you"  # chosen by shoppers with a like history
    BOUGHT_BEFORE = "bought_before"
    SHOP_IN_CART = "shop_in_cart"
    TRENDING = "trending"  # more interest lately than it usually has
    POPULAR = "popular"
    IN_COLLECTION = "in_collection"  # its text is nearest to that of the collection shown
    NEW = "new"
    SMALL_SHOP = "small_shop"
    DISCOVER = "discover"  # none of the above is true of it


class Reason(NamedTuple):
    why: Why
    product_id: int = 0
