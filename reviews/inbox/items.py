"""A review or a thread as the inbox shows it, with its draft."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, ClassVar

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef
from django.utils import timezone
from django.utils.translation import override

from orders.handling.messages import LONGEST_MESSAGE
from orders.models import Message, NoAnswerNeeded, Part, Role
from orders.seller.finding import unanswered
from orders.settings import checkout_settings
from orders.showing import counted
from orders.wording import status_words
from reviews.aspects.kinds import Aspect
from reviews.aspects.names import ASPECT_NAMES
from reviews.inbox.drafts import order_facts
from reviews.inbox.drafts.languages import language_for
from reviews.inbox.drafts.to_messages import draft_for_message
from reviews.inbox.drafts.to_reviews import draft_for_review
from reviews.inbox.finding import Kind, is_aside, last_messages, published_reviews, review_waits
from reviews.inbox.threads import run_ending_at, words_of
from reviews.inbox.topics import topics_of
from reviews.models import Mention, Review
from reviews.writing.replies import LONGEST_REPLY
from shops.models import Shop


@dataclass(frozen=True)
class Item:
    kind: ClassVar[Kind]
    route: ClassVar[str]  # the name of its page
    longest_reply: ClassVar[int]

    key: int | str  # a review's id, or an order's number
    day: date | None  # no hour, which could tell a shop who wrote a review
    text: str
    sentiment: int | None
    aspects: list[Aspect]
    is_waiting: bool
    is_set_aside: bool
    reply: str
    language: str  # of the draft
    shop: Shop

    @cached_property
    def draft(self) -> str:
        with override(self.language):
            return self._draft()

    @property
    def seen(self) -> str:
        """Changes with all that an answer rests on, so that a stale one can be caught."""
        return hashlib.blake2b(ascii(self._grounds()).encode(), digest_size=8).hexdigest()

    @property
    def mood(self) -> Review.Sentiment | None:
        return None if self.sentiment is None else Review.Sentiment(self.sentiment)

    @property
    def aspect_names(self) -> list[str]:
        return [str(ASPECT_NAMES[each]) for each in self.aspects]

    def _draft(self) -> str:
        raise NotImplementedError

    def _grounds(self) -> object:
        raise NotImplementedError


@dataclass(frozen=True)
class ReviewItem(Item):
    kind, route, longest_reply = Kind.REVIEW, "seller-inbox-review", LONGEST_REPLY

    review: Review
    remarks: dict[Aspect, int]
    listing_title: str

    def _draft(self) -> str:
        own_term = self.shop.return_days
        return draft_for_review(
            self.sentiment,
            self.remarks,
            topics_of(f"{self.review.title}. {self.text}"),
            is_verified=self.review.is_verified,
            return_days=checkout_settings.get().return_days if own_term is None else own_term,
        )

    def _grounds(self) -> object:
        return self.review.rating, self.review.title, self.text, self.reply


@dataclass(frozen=True)
class MessageItem(Item):
    kind, route, longest_reply = Kind.MESSAGE, "seller-inbox-message", LONGEST_MESSAGE

    message: Message
    part: Part
    last_in_thread: Message

    @property
    def status(self) -> str:
        return status_words(self.part, Role.SHOP)

    @property
    def is_late(self) -> bool:
        return order_facts.is_late(self.part)

    @property
    def goods(self) -> list[str]:
        return [counted(each, each.quantity) for each in self.part.lines.all()]

    def _draft(self) -> str:
        topics = topics_of(self.text)
        return draft_for_message(self.part, self.shop.name, self.sentiment, self.aspects, topics)

    def _grounds(self) -> object:
        facts = (order_facts.whereabouts, order_facts.returning, order_facts.refunds)
        with override(self.language):
            return self.last_in_thread.id, [each(self.part) for each in facts]


def load_items(shop: Shop, wanted: Sequence[tuple[Kind, int]]) -> list[Item]:
    """Without those that have gone since they were found."""
    items: dict[tuple[Kind, int], Item] = {}
    if ids := [id_ for kind, id_ in wanted if kind == Kind.REVIEW]:
        items |= {(each.kind, each.review.id): each for each in review_items(shop, ids)}
    if ids := [id_ for kind, id_ in wanted if kind == Kind.MESSAGE]:
        items |= {(each.kind, each.message.id): each for each in message_items(shop, id__in=ids)}
    return [items[each] for each in wanted if each in items]


def review_items(shop: Shop, ids: list[int]) -> list[ReviewItem]:
    remarks: dict[int, dict[Aspect, int]] = {id_: {} for id_ in ids}
    reviews: list[Any] = list(
        published_reviews(shop)
        .filter(id__in=ids)
        .annotate(
            is_waiting=ExpressionWrapper(review_waits(), BooleanField()),
            is_set_aside=ExpressionWrapper(is_aside(), BooleanField()),
            listing_title=F("listing__title"),
        )
    )
    mentions = Mention.objects.filter(review__in=reviews).order_by("aspect")
    for id_, aspect, sentiment in mentions.values_list("review", "aspect", "sentiment"):
        remarks[id_][Aspect(aspect)] = sentiment
    return [
        ReviewItem(
            key=each.id,
            day=each.time and timezone.localdate(each.edited or each.time),
            text=each.text,
            sentiment=each.sentiment,
            aspects=list(remarks[each.id]),
            is_waiting=bool(each.is_waiting),
            is_set_aside=each.is_set_aside,
            reply=each.reply,
            language=language_for(f"{each.title} {each.text}"),
            shop=shop,
            review=each,
            remarks=remarks[each.id],
            listing_title=each.listing_title or "",
        )
        for each in reviews
    ]


def message_items(shop: Shop, **which: Any) -> list[MessageItem]:
    details = ("messages", "lines", "returns", "credit_notes__refunds")
    messages = (
        last_messages(shop)
        .filter(**which)
        .annotate(
            aspects=F("reading__aspects"),
            is_waiting=Exists(unanswered().filter(id=OuterRef("id"))),
            is_set_aside=Exists(NoAnswerNeeded.objects.filter(message=OuterRef("id"))),
        )
        .select_related("part__order")
        .prefetch_related(*(f"part__{each}" for each in details))
    )
    return [_message_item(shop, each) for each in messages]


def _message_item(shop: Shop, message: Any) -> MessageItem:
    part = message.part
    thread = list(part.messages.all())
    text = words_of(run_ending_at(message, thread))
    return MessageItem(
        key=part.order.number,
        day=timezone.localdate(message.time),
        text=text,
        sentiment=message.sentiment,
        aspects=[each for each in Aspect if (message.aspects or 0) >> each & 1],
        is_waiting=message.is_waiting,
        is_set_aside=message.is_set_aside,
        reply=words_of(each for each in thread if each.id > message.id),
        language=language_for(text, part.order.language),
        shop=shop,
        message=message,
        part=part,
        last_in_thread=thread[-1],
    )
