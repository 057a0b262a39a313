"""The reviews that the operator is shown, on the page and in the API."""

from django.db.models import Prefetch, Q, QuerySet
from django.utils.translation import gettext_lazy, pgettext_lazy

from catalog.editing.finding import search_words, whole_number
from core.word_search import holds
from reviews.models import Review
from reviews.models.moderation import Decision, Report
from reviews.writing.describing import with_subjects
from reviews.writing.moderating import held_reviews, reported_reviews

SHOWN = {
    "held": pgettext_lazy("reviews", "Held"),
    "reported": pgettext_lazy("reviews", "Reported"),
    "removed": pgettext_lazy("reviews", "Removed"),
    "all": gettext_lazy("All reviews"),
}
_SEARCHED = ("title", "text", "reply", "source", "listing__title", "shop__name", "user__email")


def find_reviews(show: str, query: str) -> QuerySet[Review]:
    reviews = {
        "held": held_reviews(),
        "reported": reported_reviews(),
        "removed": Review.objects.filter(status=Review.Status.REMOVED),
        "all": Review.objects.all(),
    }[show]
    for word in search_words(query):
        if word.startswith("#") and (number := whole_number(word[1:])):
            reviews = reviews.filter(id=number)
        else:
            reviews = reviews.filter(holds(word, *_SEARCHED) | Q(user__reference=word))
    return reviews


def with_evidence(reviews: QuerySet[Review]) -> QuerySet[Review]:
    reports = Report.objects.filter(is_open=True).order_by("id")
    return (
        with_subjects(reviews)
        .select_related("user", "copy_of__user", "copy_of__shop")
        .prefetch_related(
            Prefetch("reports", reports.select_related("user"), "open_reports"),
            Prefetch("decisions", Decision.objects.select_related("user").order_by("id")),
        )
    )
