"""What a shop can do with an item. Each step reads it again in its turn to write."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import RefusalError
from orders.handling.messages import send_message
from orders.models import Role
from orders.seller.answering import needs_an_answer, needs_no_answer
from orders.writing import Actor, order_write
from reviews.inbox.items import Item, MessageItem, ReviewItem, message_items, review_items
from reviews.models import Review
from reviews.models.inbox import SetAside
from reviews.writing.replies import reply_to
from reviews.writing.wording import tidy
from shops.models import Shop

_LARGEST_ID = 2**62


def item_of(shop: Shop, key: int | str) -> ReviewItem | MessageItem:
    """By a review's id or an order's number. Another shop's does not exist."""
    items: list[ReviewItem] | list[MessageItem]
    if isinstance(key, str):
        items = message_items(shop, part__order__number=key)
    else:
        items = review_items(shop, [min(key, _LARGEST_ID)])
    if not items:
        raise Http404
    return items[0]


def send_answer(item: Item, user_id: int | None, text: str, seen: str) -> None:
    """A repeat of what was just sent, as by a double click, sends nothing more."""
    if not (text := tidy(text, item.longest_reply)):
        raise RefusalError(_("Write your reply first."))
    with _turn(item) as now:
        if isinstance(now, MessageItem):
            if (now.last_in_thread.role, now.last_in_thread.text) != (Role.SHOP, text):
                _check(now, seen)
                send_message(now.part, Actor(Role.SHOP, user_id), text)
        elif text != now.reply or now.is_waiting:  # a shop may stand by its reply after an edit
            _check(now, seen)
            reply_to(now.review, text)
            put_back(now)


def remove_reply(item: Item, seen: str) -> None:
    with _turn(item) as now:
        if isinstance(now, MessageItem):
            raise RefusalError(_("A message that was sent cannot be taken back."))
        if now.reply:
            _check(now, seen)
            reply_to(now.review, "")
            put_back(now)


def set_aside(item: Item, seen: str) -> None:
    with _turn(item) as now:
        _check(now, seen)
        if isinstance(now, MessageItem):
            needs_no_answer(now.part, now.message.id)
        else:
            SetAside.objects.update_or_create(review=now.review, defaults={"time": timezone.now()})


def put_back(item: Item) -> None:
    if isinstance(item, MessageItem):
        needs_an_answer(item.part, item.message.id)
    else:
        SetAside.objects.filter(review=int(item.key)).delete()


@contextmanager
def _turn(item: Item) -> Iterator[ReviewItem | MessageItem]:
    with order_write() if isinstance(item, MessageItem) else transaction.atomic():
        if isinstance(item, ReviewItem):
            list(Review.objects.select_for_update().filter(id=item.review.id).values("id"))
        yield item_of(item.shop, item.key)


def _check(item: Item, seen: str) -> None:
    if seen == item.seen:
        return
    if isinstance(item, MessageItem):
        raise RefusalError(
            _("There is a newer message, or the order has changed. Read it, and try again.")
        )
    raise RefusalError(_("This review or its reply has changed. Read it, and try again."))
