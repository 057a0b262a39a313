"""A draft of a public reply. It is given nothing of the writer or their order, so it leaks none."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from core.sentences import fill
from reviews.aspects.kinds import Aspect
from reviews.inbox.topics import Topic
from reviews.models import Review

Sentiment = Review.Sentiment

_MOST_REMARKS = 2
PRAISED = {
    Aspect.QUALITY: gettext_lazy("We are glad that you are pleased with the quality."),
    Aspect.PRICE: gettext_lazy("We are glad that you found it good value."),
    Aspect.DISCOUNTS: gettext_lazy("We are glad that you caught a good offer."),
    Aspect.FRESHNESS: gettext_lazy("We are glad that it reached you fresh."),
    Aspect.DELIVERY: gettext_lazy("We are glad that the delivery went well."),
    Aspect.SERVICE: gettext_lazy("We are glad that we could help."),
}
BLAMED = {
    Aspect.QUALITY: gettext_lazy("We are sorry that the quality fell short of what you expected."),
    Aspect.PRICE: gettext_lazy("We are sorry that you did not find it worth the price."),
    Aspect.DISCOUNTS: gettext_lazy("We are sorry that the discount was not what you expected."),
    Aspect.FRESHNESS: gettext_lazy(
        "We are sorry that it was not as fresh or as new as you expected."
    ),
    Aspect.DELIVERY: gettext_lazy("We are sorry about the trouble with the delivery."),
    Aspect.SERVICE: gettext_lazy("We are sorry that our service let you down."),
}
REPORTED = {
    Topic.NOT_RECEIVED: gettext_lazy("We are sorry to hear that your order has not reached you."),
    Topic.FAULTY: gettext_lazy("We are sorry to hear of the damage or fault."),
    Topic.WRONG_ITEM: gettext_lazy("We are sorry to hear that something was wrong or missing."),
}
# What an apology for the topic already covers.
_COVERS = {Topic.NOT_RECEIVED: Aspect.DELIVERY, Topic.FAULTY: Aspect.QUALITY}


def draft_for_review(
    sentiment: int | None,
    remarks: Mapping[Aspect, int],
    topics: frozenset[Topic],
    *,
    is_verified: bool,
    return_days: int,
) -> str:
    """`remarks` give the sentiment about each aspect. `return_days` is the shop's public term."""
    is_unhappy = sentiment == Sentiment.NEGATIVE
    # In a good review, "broken" is as likely to be about the thing that this one replaced.
    reported = [each for each in REPORTED if each in topics and is_unhappy][:1]
    covered = {_COVERS.get(each) for each in reported}
    blamed = [each for each in remarks if remarks[each] == Sentiment.NEGATIVE]
    sorry = [REPORTED[each] for each in reported] + [BLAMED[e] for e in blamed if e not in covered]
    glad = [PRAISED[each] for each in remarks if remarks[each] == Sentiment.POSITIVE]

    if sentiment == Sentiment.POSITIVE:
        said = glad[: _MOST_REMARKS - bool(sorry)] + sorry[:1]
        sentences = [_("Thank you for your kind review."), *said, _("We hope to see you again.")]
    elif is_unhappy:
        said = sorry[:_MOST_REMARKS] or [gettext_lazy("We are sorry that you were disappointed.")]
        sentences = [_("Thank you for telling us."), *said, _invitation(is_verified)]
        wants_to_return = topics & {Topic.FAULTY, Topic.WRONG_ITEM, Topic.RETURN, Topic.REFUND}
        if return_days and (wants_to_return or Aspect.QUALITY in blamed):
            sentences.append(_return_term(return_days))
    else:
        closing = (
            _invitation(is_verified) if sorry else _("Tell us if we could do anything better.")
        )
        sentences = [_("Thank you for your review."), *glad[:1], *sorry[:1], closing]
    return " ".join(map(str, sentences))


def _invitation(is_verified: bool) -> str:
    if is_verified:
        return _("Please write to us from your order's page, where we can talk in private.")
    return _("If you ordered from us here, please write to us from your order's page.")


def _return_term(days: int) -> str:
    term = ngettext(
        "A return can be requested within %(count)s day of delivery.",
        "A return can be requested within %(count)s days of delivery.",
        days,
    )
    return fill(term, count=days)
