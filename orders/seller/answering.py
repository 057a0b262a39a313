"""Taking a shopper's message off the list of what waits for the shop, and putting it back."""

from orders.models import NoAnswerNeeded, Part
from orders.seller.finding import unanswered
from orders.writing import order_write


def needs_no_answer(part: Part, message_id: int) -> None:
    with order_write():
        if waiting := unanswered().filter(part=part, id=message_id):
            NoAnswerNeeded.objects.create(message=waiting[0])


def needs_an_answer(part: Part, message_id: int) -> None:
    NoAnswerNeeded.objects.filter(message__part=part, message=message_id).delete()
