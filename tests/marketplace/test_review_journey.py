"""One review in Chromium, from its writer to the shop and the operator, with a real worker."""

from playwright.sync_api import expect

from tests.marketplace.conftest import wait_for
from tests.marketplace.test_journeys import DESKTOP, SHOP, faults, visit  # noqa: F401

WORDS = "The parcel came three weeks late. <b>Zebra</b> crossing."
REVIEWS = "/shops/northgate-tech/reviews/"


def test_a_complaint_is_written_answered_and_removed(visit):  # noqa: F811
    shopper = visit("shopper", java_script_enabled=False)
    shopper.goto(f"{REVIEWS}write/")
    shopper.check("[name=rating][value='1']")
    shopper.fill("[name=title]", "W" * 120)  # which must not widen a phone's page
    shopper.fill("[name=text]", WORDS)
    shopper.get_by_role("button", name="Save the review").click()

    guest = visit()
    about_delivery = f"{REVIEWS}?aspect=delivery&sentiment=negative&verified=true"
    wait_for(lambda: guest.goto(about_delivery) and guest.get_by_text(WORDS).count())

    owner = visit("owner", DESKTOP)
    owner.goto(f"{SHOP}/inbox/?kind=review&aspect=delivery&sentiment=negative")
    item = owner.locator(".inbox-item", has_text=WORDS)
    draft = item.get_by_role("textbox").input_value()
    assert "deliver" in draft
    item.get_by_role("textbox").fill(f"{draft} Signed, Okapi.")
    guest.reload()
    expect(guest.get_by_text("Okapi")).to_have_count(0)
    item.get_by_role("button", name="Publish the reply").click()
    owner.wait_for_load_state()
    guest.reload()
    expect(guest.get_by_text("Signed, Okapi.")).to_be_visible()
    assert faults(guest) == []

    admin = visit("admin")
    admin.goto("/dashboard/reviews/?show=all&q=zebra")
    admin.get_by_label("Why it is removed, for its writer").first.fill("Not about this shop")
    admin.get_by_role("button", name="Remove the review").click()
    shopper.goto("/reviews/yours/")
    expect(shopper.get_by_text("Not about this shop")).to_be_visible()
    guest.reload()
    expect(guest.get_by_text("Zebra")).to_have_count(0)
