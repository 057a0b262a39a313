"""A draft of a private answer about an order."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from core.sentences import fill
from orders.models import Part, Return
from reviews.aspects.kinds import Aspect
from reviews.inbox.drafts.order_facts import is_late, refunds, returning, whereabouts
from reviews.inbox.drafts.to_reviews import BLAMED, REPORTED
from reviews.inbox.topics import Topic
from reviews.models import Review

Sentiment, Status = Review.Sentiment, Part.Status

_FAULTS = frozenset({Topic.FAULTY, Topic.WRONG_ITEM})


def draft_for_message(
    part: Part,
    shop_name: str,
    sentiment: int | None,
    aspects: Collection[Aspect],
    topics: frozenset[Topic],
) -> str:
    if sentiment == Sentiment.POSITIVE:
        body = [_("Thank you for your kind message. Write to us here if you need anything else.")]
    else:
        answers = _answers(part, topics)
        body = [_("Thank you for your message.")]
        # A delay has its own apology.
        if sentiment == Sentiment.NEGATIVE and (topics & _FAULTS or not is_late(part)):
            body.append(_apology(aspects, topics))
        body += answers or _standing(part)
        if not answers and sentiment == Sentiment.NEGATIVE:
            body.append(_("Could you tell us more about what went wrong?"))
    greeting = fill(_("Hello %(name)s,"), name=part.order.name)
    paragraph = " ".join(dict.fromkeys(body)).replace("\n ", "\n").strip()
    return f"{greeting}\n\n{paragraph}\n\n{shop_name}"


def _apology(aspects: Collection[Aspect], topics: frozenset[Topic]) -> str:
    fitting = [REPORTED[each] for each in REPORTED if each in topics]
    if not topics - {Topic.ANGER, Topic.THANKS, Topic.QUESTION}:
        fitting += [BLAMED[each] for each in aspects]
    return str(fitting[0]) if fitting else _("We are sorry for the trouble.")


def _standing(part: Part) -> list[str]:
    has_open_return = any(each.state in Return.OPEN for each in part.returns.all())
    return [*whereabouts(part), *(returning(part) if has_open_return else []), *refunds(part)]


def _answers(part: Part, topics: frozenset[Topic]) -> list[str]:
    sentences: list[str] = []
    is_delivered = part.status == Status.DELIVERED
    is_unsent = part.status in Part.BEFORE_DISPATCH
    is_faulty = bool(topics & _FAULTS)
    wants_out = bool(topics & {Topic.CANCEL, Topic.RETURN, Topic.REFUND})
    # "Any news of my refund?" is not about the parcel.
    seeks_parcel = Topic.NOT_RECEIVED in topics or (
        Topic.WHERE in topics and not (is_delivered and wants_out)
    )
    seeks_refund = Topic.REFUND in topics and bool(topics & {Topic.WHERE, Topic.STILL_OWED})

    if seeks_parcel or is_late(part) or (wants_out and not is_delivered):
        sentences += whereabouts(part)
    if seeks_parcel and is_delivered and not (is_faulty or part.is_pickup):
        sentences.append(_("If you do not have it, could a neighbour have taken it in?"))
    if is_faulty and not is_unsent:
        sentences.append(_("Could you tell us which item it is, and what is wrong with it?"))
    if seeks_refund and is_delivered and not seeks_parcel:
        sentences += refunds(part) or [_("No refund has been recorded for this order so far.")]
    if is_faulty or wants_out:
        sentences += returning(part)
    if wants_out and is_unsent:
        sentences.append(_("Until it is sent, you can cancel it on your order's page."))
    if wants_out and part.status == Status.SHIPPED and part.return_days:
        sentences.append(_("Once you have it, you can ask for a return on your order's page."))
    if is_faulty or wants_out or part.status not in (*Part.UNDER_WAY, Status.DELIVERED):
        sentences += refunds(part)
    if Topic.ADDRESS in topics and part.status in Part.UNDER_WAY and not part.is_pickup:
        sentences += whereabouts(part)[:1]
        order = part.order
        address = _("The order's address is %(street)s, %(town)s.")
        sentences.append(fill(address, street=order.street, town=order.town))
    if Topic.INVOICE in topics and part.invoice_number:
        sentences.append(_("Your invoice is on your order's page."))
    return sentences
