import pytest
from django.core.cache import cache

from runs.schedule import tick
from shops.models import Shop
from tests.reviewers import Person, decide, queue, ratings


@pytest.mark.parametrize("about", ["a", "a/k", "a/m", "b", "c", "c/t"])
def test_staff_cannot_review_their_shop_or_its_rivals(kettle, about):
    assert Person(works_for="a").put(about).status_code == 403
    assert ratings(about) == (0, 0)


def test_the_page_says_so_and_other_trades_stay_open(kettle):
    staff = Person(works_for="b")
    refused = staff.browser().post(f"/reviews/{kettle}/write/", {"rating": 1})
    assert "cannot review it, its rivals" in refused.text
    assert [staff.put(about).status_code for about in ("a/m", "d", "d/1")] == [403, 201, 201]


def test_sharing_a_product_makes_rivals_without_categories(operator):
    for shop in "xy":
        operator.catalog(shop, "sku,title,price,barcode\nk,Kettle,20,4006381333931\n")
    operator.catalog("z", "sku,title,price\nh,Garden hose,20\n")
    staff = Person(works_for="x")
    assert [staff.put(shop).status_code for shop in "yz"] == [403, 201]


def test_joining_a_shop_holds_earlier_reviews_until_the_operator_lets_them_pass(kettle):
    ann = Person()
    ann.receive("a/m")
    own, rival, _ = (ann.review(about) for about in ("a", "b", "d"))
    assert own["is_verified_purchase"]
    ann.join("a")
    assert ann.statuses() == ["published", "held", "held"]
    assert {each["held_for"] for each in queue()} == {"staff"}
    assert ratings("a") == ratings("b") == (0, 0)
    decide("publish", own, rival)
    tick()
    assert ann.statuses() == ["published"] * 3
    assert Shop.objects.get(slug="a").verified_count == 0


def test_a_shop_that_enters_a_trade_loses_its_reviews_of_the_new_rivals(kettle, operator):
    staff = Person(works_for="d")
    staff.review("c", 1)
    tick()
    assert staff.statuses() == ["published"]
    operator.catalog("d", "sku,title,price,category\nu,Tea urn,70,Kitchen > Kettles\n")
    cache.clear()  # an hour later
    tick()
    assert staff.statuses() == ["held"]


def test_a_staff_order_never_verifies_even_after_leaving(kettle, operator):
    ann = Person()
    member = ann.join("a")
    ann.receive("a/k")
    member.delete()
    assert (ann.put("a/k").status_code, ann.put("c").status_code) == (403, 201)
    operator.load("reviews", f"shop,sku,customer,rating\na,k,{ann.user.reference},5\n")
    imported = ann.reviews()[0]
    assert (imported["status"], imported["is_verified_purchase"]) == ("held", False)
