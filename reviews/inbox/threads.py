"""The part of a thread that an answer is to."""

from collections.abc import Iterable
from itertools import takewhile

from orders.models import Message, Role

_MOST_IN_A_RUN = 5


def run_ending_at(last: Message, thread: Iterable[Message]) -> list[Message]:
    """The shopper's messages since anyone else wrote, so that "Hello?" hides no complaint."""
    backwards = [each for each in thread if each.id <= last.id][::-1]
    return list(takewhile(lambda each: each.role == Role.SHOPPER, backwards))[:_MOST_IN_A_RUN][::-1]


def words_of(messages: Iterable[Message]) -> str:
    return "\n\n".join(each.text for each in messages)
