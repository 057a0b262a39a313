"""A run's record in the reader's language. It is stored in English, as `train` prints it."""

from collections.abc import Iterable

from django import template
from django.utils.translation import gettext, gettext_noop

from core.locales import listed, number
from core.sentences import recognise
from runs.lifecycle import LOST_TO_BASELINE

register = template.Library()

# Stored with their blanks filled in.
_WITH_BLANKS = (
    LOST_TO_BASELINE,
    gettext_noop("%(number)s periods of sales: the latest %(share)s by shop"),
    gettext_noop("%(number)s simulated queries: words from a title, half with a typo"),
    gettext_noop("the newest %(number)s reviews with stars and text"),
    gettext_noop("the next new product of %(number)s shoppers, in the newest tenth of the data"),
)

# Listed for extraction: names that are also codes, and the words of modules that import no Django.
_UNMARKED_AT_SOURCE = (
    gettext_noop("search"),
    gettext_noop("sentiment"),
    gettext_noop("recommend"),
    gettext_noop("pricing"),
    gettext_noop("nightly"),
    gettext_noop("admin"),
    gettext_noop("command"),
    gettext_noop("catalog changes"),
    gettext_noop("negative"),
    gettext_noop("neutral"),
    gettext_noop("positive"),
    gettext_noop("most popular products"),
    gettext_noop("NDCG@10 for returning shoppers"),
    gettext_noop("NDCG@10 after a click"),
    gettext_noop("baseline's HR@10"),
    gettext_noop("RMSE of product stars, by SVD and KNN"),
    gettext_noop("RMSE of product stars, by SVD alone"),
    gettext_noop("RMSE of product stars, by KNN alone"),
    gettext_noop("RMSE of product stars, by the mean rating"),
    gettext_noop("MAE of product stars, by SVD and KNN"),
    gettext_noop("MAE of product stars, by SVD alone"),
    gettext_noop("MAE of product stars, by KNN alone"),
    gettext_noop("MAE of product stars, by the mean rating"),
    gettext_noop("RMSE of shop stars, by SVD and KNN"),
    gettext_noop("RMSE of shop stars, by SVD alone"),
    gettext_noop("RMSE of shop stars, by KNN alone"),
    gettext_noop("RMSE of shop stars, by the mean rating"),
    gettext_noop("MAE of shop stars, by SVD and KNN"),
    gettext_noop("MAE of shop stars, by SVD alone"),
    gettext_noop("MAE of shop stars, by KNN alone"),
    gettext_noop("MAE of shop stars, by the mean rating"),
    gettext_noop("MRR@10 on simulated queries"),
    gettext_noop("MRR@10 without typos"),
    gettext_noop("baseline's MRR@10 without typos"),
    gettext_noop("plain TF-IDF cosine"),
    gettext_noop("There are no products yet."),
    gettext_noop("The index follows the catalog, so it goes live whatever its score."),
    gettext_noop("An import updated the index. The next run scores it and finds similar products."),
)


@register.filter
def run_text(stored: str) -> str:
    """As it is stored, if it has no translation."""
    if found := recognise(stored, _WITH_BLANKS):
        text, blanks = found
        return gettext(text) % {name: _blank(each) for name, each in blanks.items()}
    return gettext(stored)


@register.filter
def run_texts(stored: Iterable[str]) -> str:
    return listed(map(run_text, stored))


def _blank(stored: str) -> str:
    digits = stored.replace(",", "")
    return number(int(digits)) if digits.isdecimal() else gettext(stored)
