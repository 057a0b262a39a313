"""Grades and their features in plain words."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.locales import language, listed, number, percent
from core.templatetags.formats import stars
from reviews.grades.features import Feature

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_TAGS = {
    "good": gettext_lazy("Good experience"),
    "average": gettext_lazy("Average experience"),
    "bad": gettext_lazy("Bad experience"),
}
_MEANINGS = {
    "good": gettext_lazy("From this shop's record, we expect its next buyers to be satisfied."),
    "average": gettext_lazy(
        "From this shop's record, we expect mixed reviews from its next buyers."
    ),
    "bad": gettext_lazy("From this shop's record, we expect its next buyers to be disappointed."),
}


def grade_tag(grade: str) -> str:
    return grade and _tag(grade, language())


@lru_cache(maxsize=100)
def _tag(grade: str, _language: str) -> str:
    return format_html('<span class="tag grade-{}">{}</span>', grade, _TAGS[grade])


def grade_meaning(grade: str) -> str:
    return str(_MEANINGS.get(grade, ""))


def signed(value: float) -> str:
    return number(round(value, 2) or 0, "+0.00;-0.00")


def _days(count: float) -> str:
    return number(round(count, 1), "#,##0.#")


class Words(NamedTuple):
    name: "StrOrPromise"
    hint: "StrOrPromise"
    show: Callable[[float], str]


WORDS = {
    Feature.RATING: Words(
        gettext_lazy("Stars from verified buyers"),
        gettext_lazy("For the shop and its products. Each buyer counts once."),
        stars,
    ),
    Feature.RECENT_RATING: Words(
        gettext_lazy("Stars in the last 90 days"),
        gettext_lazy("Where there are few, older stars stand in."),
        stars,
    ),
    Feature.PRODUCT_RATING: Words(
        gettext_lazy("Stars for the products"),
        gettext_lazy("Without the reviews of the shop itself."),
        stars,
    ),
    Feature.QUALITY_REMARKS: Words(
        gettext_lazy("What buyers write about quality"),
        gettext_lazy("From -1, all complaints, to +1, all praise."),
        signed,
    ),
    Feature.SENTIMENT: Words(
        gettext_lazy("The tone of written reviews"),
        gettext_lazy("From -1, all complaints, to +1, all praise."),
        signed,
    ),
    Feature.LATE: Words(
        gettext_lazy("Late deliveries"),
        gettext_lazy("Not marked as delivered within the stated time, in the last 180 days."),
        percent,
    ),
    Feature.DISPATCH_DAYS: Words(
        gettext_lazy("Days until an order is shipped"),
        gettext_lazy("In the last 180 days."),
        _days,
    ),
    Feature.CANCELLED: Words(
        gettext_lazy("Orders cancelled by the shop"),
        gettext_lazy("In whole or in part, or lost, in the last 180 days. Not the buyers' own."),
        percent,
    ),
    Feature.PRICE_TO_RIVALS: Words(
        gettext_lazy("Prices against other shops"),
        gettext_lazy("For the same products, in the last four weeks. Lower is cheaper."),
        percent,
    ),
    Feature.PRICE_TO_LIST: Words(
        gettext_lazy("Prices against list prices"),
        gettext_lazy("Of offers with a list price, in the last four weeks."),
        percent,
    ),
    Feature.DISCOUNTED: Words(
        gettext_lazy("Offers at a discount"),
        gettext_lazy("At least 5% below their highest price of the 30 days before."),
        percent,
    ),
    Feature.STOCK_AGE: Words(
        gettext_lazy("Age of stock, in days"),
        gettext_lazy("Of new goods with a date of manufacture."),
        _days,
    ),
}


def feature_names(features: Iterable[Feature]) -> str:
    return listed(str(WORDS[each].name) for each in features)


def method_text(outcome: str) -> str:
    """For each `Grading.Outcome`."""
    if outcome == "model_won":
        return _(
            "Grades come from a model that reads each shop's record. On this store's own later "
            "reviews, it foretold them better than the shop's past mean rating did."
        )
    if outcome == "mean_won":
        return _(
            "Grades come from each shop's past mean rating. A model of the whole record was "
            "tried on this store's own later reviews, and did not do better."
        )
    return _(
        "Grades come from each shop's past mean rating, as this store has too little history "
        "to test a model of the whole record."
    )
