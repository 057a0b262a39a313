"""What the pages and the API both ask on behalf of the current shopper."""

from dataclasses import replace

from django.conf import settings
from django.http import Http404, HttpRequest

from activity.trail import read_trail
from catalog.categories import Branch
from recommend.history import shopper_history
from recommend.lists import Lists
from recommend.steps import Act
from shops.delivery.coverage import Coverage, coverage_of
from shops.delivery.destination import destination_of
from shops.delivery.zones import Destination


def lists_for(request: HttpRequest) -> Lists:
    history = shopper_history(request.user.pk, read_trail(request))
    return Lists(history, destination=destination_of(request))


def lists_for_search(request: HttpRequest) -> Lists:
    """Searches do not steer a search: its own first results would reorder its next window."""
    history = shopper_history(request.user.pk, read_trail(request))
    steps = history.steps.compress(history.steps["act"] != int(Act.SEARCH))
    return Lists(replace(history, steps=steps))


def find_category(lists: Lists, category_id: int) -> Branch:
    if branch := lists.shelf.tree.find(category_id):
        return branch
    raise Http404


def coverage_for(request: HttpRequest | None) -> Coverage:
    """Which shops deliver to this shopper."""
    return coverage_of(destination_of(request) if request else Destination(settings.COUNTRY))
