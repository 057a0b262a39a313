from collections import Counter
from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from accounts.models import User
from catalog.models import Offer, PriceChange
from core.progress import silent
from marketplace.demo.files import OWNER_SHOP
from marketplace.demo.loading import load_demo
from orders.cart.contents import Cart
from orders.cheapest.proposals import propose
from orders.checkout.placing import place_order
from orders.models import LedgerEntry, Line, Order, OrderEvent, Part, Payout, Refund, Return
from reviews.models import Review
from tests.ordering import ADDRESS, checkout


def test_the_demo_has_three_months_of_orders_in_every_state(fresh_process):
    load_demo(silent, "http://testserver")
    now = timezone.now()
    parts = Part.objects.filter(shop__slug=OWNER_SHOP)
    assert {each.status for each in parts} == set(Part.Status)
    assert {each.trouble for each in parts} == {"", "not accepted", "return ignored", "asked"}
    assert {each.state for each in Return.objects.all()} == set(Return.State) - {"withdrawn"}
    assert {each.state for each in Order.objects.all()} == {"awaiting", "confirmed", "expired"}
    assert {each.state for each in Refund.objects.all()} == {"due", "sent"}
    assert Payout.objects.filter(shop__slug=OWNER_SHOP).exists()
    assert not OrderEvent.objects.filter(is_mailed=False).exists()
    assert Review.objects.filter(is_verified=True).count() >= 100
    assert 0 < Review.objects.filter(status=Review.Status.HELD).count() < 20
    assert Review.objects.exclude(reply="").exists()

    times = list(LedgerEntry.objects.order_by("id").values_list("time", flat=True))
    assert now - timedelta(91) < times[0] < now - timedelta(70)
    assert times[-1] < now
    assert LedgerEntry.objects.aggregate(sum=Sum("amount"))["sum"] == 0
    invoiced = parts.exclude(confirmed=None).order_by("confirmed")
    assert [each.invoice_number for each in invoiced] == list(range(1, len(invoiced) + 1))
    held = Counter()
    for line in Line.objects.filter(part__status__in=("unpaid", *Part.BEFORE_DISPATCH)):
        held[line.offer_id] += line.kept
    assert dict(Offer.objects.filter(reserved__gt=0).values_list("id", "reserved")) == held
    assert not PriceChange.objects.filter(from_sales=False, time__lt=now - timedelta(1)).exists()

    shopper = User.objects.get(email="shopper@example.com")
    assert (
        Offer.objects.filter(id__in=Cart.from_text(shopper.cart).items)
        .values("shop")
        .distinct()
        .count()
        == 3
    )
    assert propose(Cart.from_text(shopper.cart), ADDRESS.place).saving > 0
    one_more = checkout({f"{OWNER_SHOP}/{parts[0].lines.all()[0].sku}": 1}, user=shopper)
    assert place_order(one_more).state == "confirmed"  # the cap on unpaid orders leaves room
