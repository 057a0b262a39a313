"""Which reviews and messages are in a shop's inbox, which of them wait, and in what order."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.compiled import Statement, fetch
from orders.models import Line, Message, Part, Role
from orders.seller.finding import WAITS_FOR, unanswered
from reviews.aspects.kinds import Aspect
from reviews.models import Mention, Review
from reviews.models.inbox import SetAside
from shops.models import Shop

Sentiment = Review.Sentiment
# What is not yet read may be a complaint, so it comes before the rest.
_URGENCY = (Sentiment.NEGATIVE, None, Sentiment.NEUTRAL, Sentiment.POSITIVE)
_OVERDUE = (Part.Trouble.NOT_ACCEPTED, Part.Trouble.NOT_SHIPPED, Part.Trouble.NOT_DELIVERED)


class Show(StrEnum):
    WAITING = "waiting"
    ANSWERED = "answered"  # or set aside
    ALL = "all"


class Kind(StrEnum):
    MESSAGE = "message"
    REVIEW = "review"


@dataclass(frozen=True)
class Filters:
    show: Show = Show.WAITING
    kind: Kind | None = None
    sentiment: Sentiment | None = None
    aspect: Aspect | None = None
    listing: int | None = None


def published_reviews(shop: Shop) -> QuerySet[Review]:
    return Review.objects.published().filter(shop=shop).alias(latest=Coalesce("edited", "time"))


def changed_since(moment: datetime) -> Q:
    """On `published_reviews`, as its index words it."""
    return Q(latest__gt=moment)


def review_waits() -> Q:
    """On `published_reviews`. Bare good stars wait for nothing, and nor does an old review."""
    is_bare_praise = Q(sentiment=Sentiment.POSITIVE, title="", text="")
    return (
        changed_since(timezone.now() - WAITS_FOR) & _lacks_reply() & ~is_bare_praise & ~is_aside()
    )


def last_messages(shop: Shop) -> QuerySet[Message]:
    """The shopper's last in each thread, with its `sentiment`."""
    of_shoppers = Message.objects.filter(role=Role.SHOPPER)
    later = of_shoppers.filter(part=OuterRef("part"), id__gt=OuterRef("id"))
    return _with_sentiment(of_shoppers.filter(_is_of(shop), ~Exists(later)))


def waiting_count(shop: Shop) -> int:
    """In one query, as every page of the shop shows it."""
    waiting = (published_reviews(shop).filter(review_waits()), unanswered().filter(_is_of(shop)))
    reviews, messages = (Statement.of(each.order_by().values_list("id")) for each in waiting)
    sql = f"SELECT COUNT(*) FROM ({reviews.sql} UNION ALL {messages.sql}) waiting"
    return int(fetch(sql, [*reviews.params, *messages.params], ())[0][0])


class Found:
    """The kinds and ids of what matches, to be sliced.

    Unhappy ones come first. Among equals a message comes before a review, since its writer is
    waiting on an order, and then the newest.
    """

    def __init__(self, shop: Shop, filters: Filters) -> None:
        chosen = _URGENCY if filters.sentiment is None else (filters.sentiment,)
        rows: dict[Kind, QuerySet[Any]] = {
            Kind.MESSAGE: _messages(shop, filters).order_by("-id"),
            Kind.REVIEW: _reviews(shop, filters).order_by(F("latest").desc(nulls_last=True), "-id"),
        }
        sizes = {
            kind: rows[kind].aggregate(
                **{f"of_{each}": Count("id", filter=Q(sentiment=each)) for each in chosen}
            )
            for kind in ([filters.kind] if filters.kind else Kind)
        }
        self._runs = [
            (kind, rows[kind].filter(sentiment=each), sizes[kind][f"of_{each}"])
            for each in chosen
            for kind in sizes
        ]

    def __len__(self) -> int:
        return sum(size for _, _, size in self._runs)

    def __getitem__(self, wanted: slice) -> list[tuple[Kind, int]]:
        start, stop, found = wanted.start, wanted.stop, list[tuple[Kind, int]]()
        for kind, rows, size in self._runs:
            if max(start, 0) < min(stop, size):
                ids = rows.values_list("id", flat=True)[max(start, 0) : min(stop, size)]
                found += ((kind, id_) for id_ in ids)
            start, stop = start - size, stop - size
        return found


def _reviews(shop: Shop, filters: Filters) -> QuerySet[Review]:
    reviews = published_reviews(shop)
    if filters.show == Show.WAITING:
        reviews = reviews.filter(review_waits())
    elif filters.show == Show.ANSWERED:
        reviews = reviews.filter(Q(replied__isnull=False) & ~_lacks_reply() | is_aside())
    if filters.aspect is not None:
        mentions = Mention.objects.filter(review=OuterRef("id"), aspect=filters.aspect)
        reviews = reviews.filter(Exists(mentions))
    return reviews.filter(listing=filters.listing) if filters.listing else reviews


def _messages(shop: Shop, filters: Filters) -> QuerySet[Message]:
    messages = last_messages(shop)
    if filters.show == Show.WAITING:
        messages = _with_sentiment(unanswered().filter(_is_of(shop)))
    elif filters.show == Show.ANSWERED:
        later = Message.objects.filter(part=OuterRef("part"), id__gt=OuterRef("id"))
        messages = messages.filter(Exists(later) | Q(no_answer_needed__isnull=False))
    if filters.aspect is not None:
        bit = F("reading__aspects").bitand(1 << filters.aspect)
        messages = messages.alias(bit=bit).filter(bit__gt=0)
    if filters.listing:
        lines = Line.objects.filter(part=OuterRef("part"), offer__listing=filters.listing)
        messages = messages.filter(Exists(lines))
    return messages


def _is_of(shop: Shop) -> Exists:
    """Worded so that the database never reads all of the shop's orders."""
    return Exists(Part.objects.filter(id=OuterRef("part"), shop=shop))


def _with_sentiment(messages: QuerySet[Message]) -> QuerySet[Message]:
    """However calm its words, a message is unhappy once the parcel that it asks for is late."""
    is_late = Q(reading__unhappy_after__lt=timezone.localdate(), part__status__in=Part.UNDER_WAY)
    is_awaited = ~Q(part__status=Part.Status.SHIPPED, part__is_pickup=True)
    is_in_trouble = Q(part__trouble__in=(*_OVERDUE, Part.Trouble.RETURN_IGNORED))
    return messages.annotate(
        sentiment=Case(
            When(is_late & is_awaited | is_in_trouble, then=Sentiment.NEGATIVE.value),
            default="reading__sentiment",
            output_field=Review._meta.get_field("sentiment"),
        )
    )


def _lacks_reply() -> Q:
    return Q(replied=None) | Q(replied__lt=F("edited"), edited__isnull=False)


def is_aside() -> Q:
    since = Coalesce(OuterRef("edited"), "time")
    return Q(Exists(SetAside.objects.filter(review=OuterRef("id"), time__gte=since)))
