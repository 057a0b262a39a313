"""Single reviews, as their template shows them."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote as escaped

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.locales import day, number
from core.templatetags.formats import stars
from reviews.models import Review
from reviews.models.moderation import HelpfulMark

_FIELDS = (
    *("id", "user", "time", "edited", "rating", "title", "text", "source", "is_verified"),
    *("listing", "shop__name", "helpful", "reply", "replied", "has_voted"),
)
NOBODY = 0  # the reader's id, for a guest
_MOST_LINES = 40


class ReviewRow(NamedTuple):
    anchor: str
    stars: str
    title: str
    text: str
    is_verified: bool
    facts: list[str]
    reply: str
    reply_heading: str
    votes: str
    has_voted: bool
    is_own: bool
    vote_url: str
    report_url: str
    back: str


def with_fields(reviews: QuerySet[Review], reader: Any, *more: str) -> QuerySet[Any, Any]:
    """`reader` is a user's id, or the slot for one."""
    vote = HelpfulMark.objects.filter(review=OuterRef("id"), user=reader)
    return reviews.annotate(has_voted=Exists(vote)).values_list(*_FIELDS, *more, named=True)


def rows_context(request: HttpRequest, reviews: Iterable[Any]) -> dict[str, Any]:
    here, reader = request.get_full_path(), request.user.pk
    return {
        "reviews": [_row(each, reader, here) for each in reviews],
        "token": reader and get_token(request),
    }


def _row(review: Any, reader: int | None, here: str) -> ReviewRow:
    anchor, quote = f"review-{review.id}", getattr(review, "mentions__quote", "")
    back = f"{here}#{anchor}"
    return ReviewRow(
        anchor=anchor,
        stars=stars(review.rating) if review.rating else "",
        title=_marked(review.title, quote),
        text=_marked(_compact(review.text), quote),
        is_verified=review.is_verified,
        facts=_facts(review),
        reply=_compact(review.reply),
        reply_heading=_reply_heading(review) if review.reply else "",
        votes=_votes(review.helpful) if review.helpful else "",
        has_voted=review.has_voted,
        is_own=bool(reader) and review.user == reader,
        vote_url=address_for("review-helpful", review.id),
        back=back,
        report_url=f"{address_for('review-report', review.id)}?next={escaped(back)}",
    )


def _compact(text: str) -> str:
    """Or thousands of line breaks would push every other review out of sight."""
    lines = re.sub(r"\n\s*\n", "\n\n", text).split("\n", _MOST_LINES)
    return "\n".join([*lines[:-1], lines[-1].replace("\n", " ")])


def _marked(text: str, quote: str) -> str:
    return (
        format_html("{}<mark>{}</mark>{}", *text.partition(quote))
        if quote and quote in text
        else text
    )


def _facts(review: Any) -> list[str]:
    facts = [day(review.time)] if review.time else []
    if review.edited:
        facts.append(_("Edited %(day)s") % {"day": day(review.edited)})
    names = {"shop": review.shop__name, "source": review.source}
    if review.listing and review.source:
        facts.append(_("On the listing of %(shop)s, from %(source)s") % names)
    elif review.listing:
        facts.append(_("On the listing of %(shop)s") % names)
    elif review.source:
        facts.append(_("From %(source)s") % names)
    return facts


def _reply_heading(review: Any) -> str:
    heading = _("Reply from %(shop)s") % {"shop": review.shop__name}
    return f"{heading} · {day(review.replied)}" if review.replied else heading


def _votes(count: int) -> str:
    return ngettext(
        "%(number)s person found this helpful", "%(number)s people found this helpful", count
    ) % {"number": number(count)}


def address_for(name: str, id_: int) -> str:
    return _pattern(name).format(id_)


@cache
def _pattern(name: str) -> str:
    """With a gap for the id, as reversing each address would outweigh the rest of its row."""
    return reverse(name, args=[0]).replace("/0/", "/{}/")
