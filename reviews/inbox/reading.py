"""The job that finds the sentiment and aspects of shoppers' messages."""

from typing import Any

from django.db.models import QuerySet

from core.arrays import Floats
from core.progress import Progress
from orders.models import Message, Role
from orders.waking import queue_once
from reviews.aspects.kinds import Aspect
from reviews.inbox.lateness import last_patient_day
from reviews.inbox.threads import run_ending_at, words_of
from reviews.inbox.topics import ABOUT_THE_PARCEL, COMPLAINTS, Topic, is_only_thanks, topics_of
from reviews.models import Review
from reviews.models.inbox import MessageReading
from runs.jobs import JobKind
from runs.models import Job

Sentiment = Review.Sentiment

# A job then goes to the back of its queue, so that a backlog holds up no mail or upload.
_BATCH = 500
# The classifier learned from reviews, where a plain question is rare, so it must be sure.
_SURE_OF_COMPLAINT, _SURE_OF_PRAISE = 0.7, 0.95
_ASPECT_OF = {
    Aspect.DELIVERY: {*ABOUT_THE_PARCEL, Topic.ADDRESS, Topic.WRONG_ITEM},
    Aspect.QUALITY: {Topic.FAULTY},
    Aspect.SERVICE: {Topic.CANCEL, Topic.RETURN, Topic.REFUND, Topic.INVOICE},
}


def queue_unread_messages() -> None:
    if _unread().exists():
        queue_once(READ_MESSAGES)


def read_messages() -> int:
    """The newest first, as those are the ones that wait."""
    newest = _unread().order_by("-id").select_related("part")[:_BATCH]
    if not (messages := list(newest.prefetch_related("part__messages"))):
        return 0
    # Web processes import this module, and must not load scikit-learn.
    from reviews.aspects.finding import find_mentions
    from reviews.sentiment.judging import chances

    texts = [words_of(run_ending_at(each, each.part.messages.all())) for each in messages]
    found = zip(
        messages, texts, chances(texts), find_mentions(texts, [None] * len(texts)), strict=True
    )
    readings = []
    for message, text, likelihoods, mentions in found:
        topics = topics_of(text)
        aspects = {each.aspect for each in mentions}
        aspects |= {aspect for aspect, signs in _ASPECT_OF.items() if signs & topics}
        # In a review, asking after a parcel is a complaint. Here the order's dates decide that.
        remarks = [
            each.sentiment
            for each in mentions
            if not (each.aspect == Aspect.DELIVERY and Topic.WHERE in topics)
        ]
        is_waiting_for_it = topics & {*ABOUT_THE_PARCEL, Topic.CANCEL, Topic.REFUND}
        readings.append(
            MessageReading(
                message=message,
                sentiment=_sentiment(text, topics, remarks, likelihoods),
                aspects=sum(1 << each for each in aspects),
                unhappy_after=last_patient_day(message.part) if is_waiting_for_it else None,
            )
        )
    return len(MessageReading.objects.bulk_create(readings, ignore_conflicts=True))


def _sentiment(
    text: str, topics: frozenset[Topic], remarks: list[int], chances: Floats
) -> Sentiment:
    """With no classifier the chances are NaN, which is sure of nothing."""
    if topics & COMPLAINTS or Sentiment.NEGATIVE in remarks:
        return Sentiment.NEGATIVE
    if topics - {Topic.THANKS, Topic.QUESTION}:  # a request, whose very words fill bad reviews
        return Sentiment.NEUTRAL
    if chances[Sentiment.NEGATIVE] >= _SURE_OF_COMPLAINT:
        return Sentiment.NEGATIVE
    # Without a kind word, a sure classifier may only be repeating that most reviews are good.
    is_grateful = Topic.THANKS in topics and (
        is_only_thanks(text) or chances[Sentiment.POSITIVE] >= _SURE_OF_PRAISE
    )
    if (is_grateful or Sentiment.POSITIVE in remarks) and Topic.QUESTION not in topics:
        return Sentiment.POSITIVE
    return Sentiment.NEUTRAL


def _unread() -> QuerySet[Message]:
    return Message.objects.filter(role=Role.SHOPPER, reading=None)


def _read(job: Job, progress: Progress) -> dict[str, Any]:
    read = read_messages()
    queue_unread_messages()
    return {"read": read}


READ_MESSAGES = JobKind("read messages", _read)
