"""Every seller and admin address, as each kind of visitor."""

import re
from dataclasses import replace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import get_resolver
from django.utils import timezone

from accounts.models import User
from catalog.models import ShopCategory
from orders.checkout.limits import block_buyer
from orders.handling import credits, returns, steps
from orders.money.payouts import record_payout
from orders.numbers import ORDER_NUMBER
from runs.models import Job
from shops.models import Shop
from shops.tokens import create_token
from tests import ordering

COST = "812.37"  # too large to be a part of an icon's outline
FOR_OWNERS_ALONE = re.compile(
    r"/(prices|feeds|sales|money|orders/.*/refund|settings/(tax|payout|stripe|tokens|team/.*(role|withdraw)))"
)


def routes(resolver=None, prefix="/"):
    for each in (resolver or get_resolver()).url_patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def belongings(shop):
    """One of everything that a shop's addresses can name."""
    owner = User.objects.create_user(f"{shop.slug}@example.com", None)
    member = shop.memberships.create(user=owner)
    create_token(shop, owner, "stock system")
    now = timezone.now()
    upload = shop.uploads.create(
        job=Job.objects.create(status="done", deadline=now),
        rejected_file=default_storage.save("uploads/rejected", ContentFile(COST)),
    )
    invitation = shop.invitations.create(sender=owner, digest=shop.slug, role="staff", expires=now)
    review = shop.reviews.create(key=shop.slug, listing=shop.listings.get(), rating=2, time=now)
    return {
        "slug": shop.slug,
        "member_id": member.id,
        "token_id": shop.tokens.get().id,
        "upload_id": upload.id,
        "invitation_id": invitation.id,
        "feed_id": shop.feeds.create(address="https://shop.invalid/feed").id,
        "rule_id": shop.delivery_rules.create(name="Post", min_days=1, max_days=3).id,
        "listing_id": shop.listings.get().id,
        "product_id": shop.listings.get().product_id,
        "report_id": shop.listings.get().match_reports.create(time=now).id,
        "offer_id": shop.offers.get().id,
        "review_id": review.id,
        "mapping_id": ShopCategory.objects.get(shop=shop).id,
        "category_id": shop.listings.get().category_id,
    }


def orders_of(shop):
    """Of an order that it shares with its rival: delivered, partly refunded, and with a return."""
    order = ordering.paid_order({f"{shop.slug}/1": 3, "rival/1": 1})
    part = order.parts.get(shop=shop)
    one = {part.lines.get().id: 1}
    steps.ship(part, ordering.SHOP, steps.Tracking())
    steps.deliver(part, ordering.SHOP)
    note = credits.refund(part, ordering.SHOP, credits.Credit(one), key="first")
    return {
        "number": order.number,
        "part_id": part.id,
        "note_id": note.id,
        "return_id": returns.request_return(part, ordering.SHOPPER, one, "Chipped").id,
        "refund_id": note.refunds.get().id,
        "payout_id": record_payout(shop.id, ordering.OPERATOR, amount=100, key="first").id,
        "block_id": block_buyer(order, ordering.OPERATOR).id,
    }


@pytest.fixture
def addresses(operator):
    for shop in ("mine", "rival"):
        row = f"1,Mug,5,{COST},Kitchen,4006381333931"
        operator.catalog(shop, f"sku,title,price,cost,category,barcode\n{row}\n")
    mine = Shop.objects.get(slug="mine")
    values = belongings(mine) | orders_of(mine) | {"run_id": operator.train("search").id}

    def under(prefix):
        found = [route for route in routes() if route.startswith(prefix)]
        assert len(found) >= 5
        return [re.sub(r"<\w+:(\w+)>", lambda name: str(values[name[1]]), each) for each in found]

    return under


def answers(client, paths, methods=("GET", "POST")):
    return {client.generic(method, path).status_code for path in paths for method in methods}


def test_a_stranger_is_sent_to_sign_in(addresses, client):
    for path in addresses("/seller/") + addresses("/dashboard/"):
        assert client.get(path).url.startswith("/accounts/login/")
        assert client.post(path).url.startswith("/accounts/login/")


@pytest.mark.parametrize("owns", [None, "rival"])
def test_a_shops_pages_do_not_exist_for_others(addresses, client, sign_in, owns):
    sign_in(owns=owns)
    assert answers(client, addresses("/seller/<")) == {404}


def test_an_owner_opens_their_own_pages_but_not_the_dashboard(addresses, client, sign_in):
    sign_in(owns="mine")
    # Some take only a POST. Changing payout details needs a password, which this user lacks.
    paths = [each for each in addresses("/seller/") if "payout/change" not in each]
    assert answers(client, paths, ["GET"]) - {302} == {200, 405}
    assert COST in client.get("/seller/mine/").text
    assert answers(client, addresses("/dashboard/")) == {403}
    assert not Job.objects.filter(kind="train", status="queued").exists()


def test_nothing_of_a_shop_is_reached_through_another(addresses, client, sign_in):
    sign_in(owns="rival")
    buyer = {"email": "other@example.com", "address": replace(ordering.ADDRESS, phone="5550199")}
    unshared = ordering.order({"mine/1": 1}, **buyer).number
    paths = [
        ORDER_NUMBER.sub(unshared, each).replace("mine", "rival")
        for each in addresses("/seller/<")
        if re.search(r"/\d", each) or ORDER_NUMBER.search(each)
    ]
    assert answers(client, paths) == {404, 405}


@pytest.mark.parametrize("role", ["staff", "operator"])
def test_only_owners_see_costs_or_what_commits_the_shop(addresses, client, sign_in, role):
    user = sign_in(admin=role == "operator")
    if role == "staff":
        Shop.objects.get(slug="mine").memberships.create(user=user, role=role)
    for path in addresses("/seller/<") + addresses("/dashboard/"):
        assert COST.encode() not in client.get(path).getvalue(), path
    assert answers(client, filter(FOR_OWNERS_ALONE.search, addresses("/seller/<"))) == {403}


def test_the_sellers_api_takes_no_session(addresses, client, sign_in):
    sign_in(owns="mine")
    assert answers(client, addresses("/api/v1/seller/")) == {401}


def test_an_admin_opens_the_dashboard(addresses, client, sign_in):
    sign_in(admin=True)
    paths = [each for each in addresses("/dashboard/") if "checkout/bank" not in each]
    assert answers(client, paths, ["GET"]) == {200, 405}
