"""What the pages and the API both ask on behalf of the current shopper."""

from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest

from activity.browsing import read_trail
from catalog.categories import Branch
from catalog.models import Offer
from recommend.history import shopper_history
from recommend.lists import Lists
from shops.models import Shop


def lists_for(request: HttpRequest) -> Lists:
    return Lists(shopper_history(request.user.pk, read_trail(request).product_ids))


def find_category(lists: Lists, category_id: int) -> Branch:
    if branch := lists.shelf.tree.find(category_id):
        return branch
    raise Http404


def shops_for(lists: Lists, limit: int) -> list[Shop]:
    sells = Exists(Offer.objects.public().filter(shop=OuterRef("id")))
    shops = list(Shop.objects.filter(sells, status=Shop.Status.APPROVED).order_by("id"))
    return lists.by_expected_rating(shops)[:limit]
