"""Why a product is suggested, in words. They claim no more than the reason and the history show."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from html import escape
from typing import NamedTuple
from unicodedata import bidirectional

from django.utils.translation import get_language_bidi, gettext, gettext_noop

from core.locales import language
from recommend.reasons import Reason, Why
from recommend.steps import NO_HISTORY, Act, History

_LONGEST_TITLE = 32
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
# A long title is often a name, then details after a comma, a dash or a bracket.
_BEFORE_DETAILS = re.compile(rf"(.{{12,{_LONGEST_TITLE}}}?)(?:[,،] | [-|(])")


class Explanation(NamedTuple):
    code: Why
    text: str
    html: str
    product_id: int | None  # the product that the words refer to


class _Tie(Enum):
    """What the product that a reason names is to the shopper."""

    UNKNOWN = auto()
    VIEWED = auto()
    CARTED = auto()
    BOUGHT = auto()
    THIS_PAGE = auto()


_TIES = {Act.VIEW: _Tie.VIEWED, Act.CART: _Tie.CARTED, Act.PURCHASE: _Tie.BOUGHT}

_PLAIN = {
    Why.SEARCHED: gettext_noop("Based on your recent search"),
    Why.LIKE_YOU: gettext_noop("Chosen by shoppers like you"),
    Why.BOUGHT_BEFORE: gettext_noop("You bought this before"),
    Why.SHOP_IN_CART: gettext_noop("From a shop in your cart"),
    Why.TRENDING: gettext_noop("Growing interest lately"),
    Why.POPULAR: gettext_noop("Popular with shoppers"),
    Why.IN_COLLECTION: gettext_noop("Like others in this collection"),
    Why.NEW: gettext_noop("New in the store"),
    Why.SMALL_SHOP: gettext_noop("From a small shop"),
    Why.DISCOVER: gettext_noop("Something to discover"),
}
_NAMING = {
    Why.SIMILAR: {
        _Tie.UNKNOWN: gettext_noop("Similar to %(product)s"),
        _Tie.VIEWED: gettext_noop("Like %(product)s, which you viewed"),
        _Tie.CARTED: gettext_noop("Like %(product)s, which you added to your cart"),
        _Tie.BOUGHT: gettext_noop("Like %(product)s, which you bought"),
        _Tie.THIS_PAGE: gettext_noop("Similar to the product above"),
    },
    Why.ALSO_CHOSEN: {
        _Tie.UNKNOWN: gettext_noop("Chosen by shoppers who chose %(product)s"),
        _Tie.VIEWED: gettext_noop("Because you viewed %(product)s"),
        _Tie.CARTED: gettext_noop("Because you added %(product)s to your cart"),
        _Tie.BOUGHT: gettext_noop("Because you bought %(product)s"),
        _Tie.THIS_PAGE: gettext_noop("Chosen by the same shoppers"),
    },
    Why.BOUGHT_TOGETHER: {
        _Tie.UNKNOWN: gettext_noop("Bought together with %(product)s"),
        _Tie.THIS_PAGE: gettext_noop("Bought in the same orders"),
    },
    Why.ALSO_LIKED: {
        _Tie.UNKNOWN: gettext_noop("Liked by shoppers who liked %(product)s"),
        _Tie.THIS_PAGE: gettext_noop("Liked by the same shoppers"),
    },
    Why.PAIRED_CATEGORY: {
        _Tie.UNKNOWN: gettext_noop("From a category bought with products like %(product)s"),
    },
    Why.SAME_BRAND: {
        _Tie.UNKNOWN: gettext_noop("Same brand as %(product)s"),
        _Tie.THIS_PAGE: gettext_noop("From the same brand"),
    },
    Why.SAME_CATEGORY: {
        _Tie.UNKNOWN: gettext_noop("Same category as %(product)s"),
        _Tie.THIS_PAGE: gettext_noop("From the same category"),
    },
}


@dataclass(frozen=True)
class Viewpoint:
    """Who reads the reasons, and on which product's page."""

    history: History = NO_HISTORY
    page_product_id: int = 0

    def explain(self, reason: Reason, titles: Mapping[int, str]) -> Explanation:
        """`titles` are those of public products. A reason that rests on another is not given."""
        why, named = reason.why, reason.product_id
        if why not in _NAMING:
            return _plain(why, self._language)
        if not titles.get(named):
            return _plain(Why.DISCOVER, self._language)
        tie = _Tie.THIS_PAGE if named == self.page_product_id else self._ties.get(named)
        return _naming(why, tie or _Tie.UNKNOWN, named, titles[named], self._language)

    @cached_property
    def _language(self) -> str:
        return language()

    @cached_property
    def _ties(self) -> dict[int, _Tie]:
        """A purchase says more than a cart addition, and that more than a view."""
        steps = self.history.steps
        return {
            product_id: tie
            for act, tie in _TIES.items()
            for product_id in steps["item"][steps["act"] == act].tolist()
        }


@lru_cache(maxsize=256)
def _plain(why: Why, _language: str) -> Explanation:
    text = gettext(_PLAIN[why])
    return Explanation(why, text, escape(text), None)


@lru_cache(maxsize=10_000)
def _naming(why: Why, tie: _Tie, product_id: int, title: str, _language: str) -> Explanation:
    wordings = _NAMING[why]
    sentence, name = gettext(wordings.get(tie) or wordings[_Tie.UNKNOWN]), shortened(title)
    html = escape(sentence) % {"product": f"<bdi>{escape(name)}</bdi>"}
    return Explanation(why, sentence % {"product": isolated(name)}, html, product_id)


def shortened(title: str) -> str:
    title = " ".join(_DIRECTION_MARKS.sub("", title).split())
    if len(title) <= _LONGEST_TITLE:
        return title
    if name := _BEFORE_DETAILS.match(title):
        return name[1]
    words = title[:_LONGEST_TITLE].rpartition(" ")[0]
    kept = words if len(words) > _LONGEST_TITLE // 2 else title[: _LONGEST_TITLE - 1]
    return kept.rstrip(" ,،-|:(") + "…"


def isolated(name: str) -> str:
    """In plain text, keeps a name from reordering the words around it, where it could."""
    is_mixed = get_language_bidi() or any(bidirectional(each) in ("R", "AL") for each in name)
    return f"\u2068{name}\u2069" if is_mixed else name
