from datetime import timedelta
from unittest import mock

import pytest
from django.db.models import F
from django.utils import timezone

from catalog.feeds.schedule import run_due_feeds
from catalog.models import Feed, Offer, Upload
from catalog.saving.planned_prices import start_and_end_sales
from runs.jobs import perform
from runs.models import Job
from shops.models import Shop
from tests.catalog.seller import Seller
from tests.page_forms import PageForm

CATALOG = "sku,title,price,stock\n1,Mug,5,10\n2,Cup,3,10\n"


def work():
    while job := Job.objects.filter(status="queued").order_by("id").first():
        perform(job.id)


@pytest.fixture
def add_feed(operator, sign_in, client, web_server):
    operator.catalog("a", "sku,title,price\n9,Teapot,8\n")
    sign_in(owns="a")

    def add_feed(address, **fields):
        page = PageForm(client.get("/seller/a/feeds/"), "address").send(
            {"address": address, **fields}
        )
        work()
        return client.get(page.request["PATH_INFO"]) if page.redirect_chain else page

    return add_feed


@pytest.fixture
def next_run(add_feed, web_server, django_capture_on_commit_callbacks, monkeypatch):
    """Sets up a feed of CATALOG. Calling it lets the feed's next run come."""
    preview = add_feed(web_server.serve("/feed", CATALOG), unlist_missing="on")
    PageForm(preview, "format").send({"action": "confirm"})
    work()
    monkeypatch.setattr("marketplace.celery.app.send_task", lambda *args, **options: None)

    def next_run(body="", status=200):
        web_server.serve("/feed", body, status=status)
        Feed.objects.update(due=timezone.now(), failing_since=F("failing_since") - timedelta(1))
        with django_capture_on_commit_callbacks(execute=True):
            run_due_feeds()
            work()

    return next_run


def terms(sku):
    return Offer.objects.values_list("price", "stock").get(sku=sku)


def test_a_feed_starts_only_once_its_preview_is_confirmed(add_feed, web_server):
    assert "Confirm and import" in add_feed(web_server.serve("/feed", CATALOG)).text
    Feed.objects.update(due=timezone.now())
    run_due_feeds()
    assert (Upload.objects.count(), Offer.objects.count()) == (1, 1)


def test_a_feed_is_fetched_only_when_it_is_due(next_run, web_server):
    run_due_feeds()
    work()
    assert web_server.paths == ["/feed"]


def test_only_what_has_changed_in_the_feed_is_written(next_run, operator):
    operator.catalog("a", "sku,title,price,stock\n1,My mug,6,0\n2,Cup,4,0\n")
    next_run(CATALOG.replace("3,10", "3,12"))
    assert (terms("1"), terms("2")) == ((600, 0), (400, 12))
    assert Offer.objects.get(sku="1").listing.title == "My mug"
    next_run(CATALOG.replace("5,10", "5.50,10").replace("3,10", "3,12"))
    assert terms("1") == (550, 0)


def test_a_value_that_the_feed_has_caught_up_with_is_old_news_too(next_run, operator):
    operator.catalog("a", "sku,stock\n1,7\n")
    next_run(CATALOG.replace("5,10", "5,7"))
    operator.catalog("a", "sku,stock\n1,0\n")
    next_run(CATALOG.replace("5,10", "5,7"))
    assert terms("1") == (500, 0)


def test_a_feed_hides_only_its_own_missing_offers_until_they_return(next_run, search):
    next_run(CATALOG.replace("2,Cup,3,10\n", ""))
    assert (search("cup"), search("teapot")) == ([], ["Teapot"])
    next_run(CATALOG)
    assert search("cup") == ["Cup"]


def test_a_failing_feed_alerts_then_pauses_and_recovers(next_run, search, mailoutbox, client):
    for _ in range(3):
        next_run(status=500)
    assert [mail.subject.split(" of A ")[1] for mail in mailoutbox] == ["keeps failing"]
    assert search("mug") == ["Mug"]
    next_run("<html><body>Sign in</body></html>")
    assert (search("mug"), search("teapot")) == ([], ["Teapot"])
    assert "Its feed keeps failing" in client.get("/seller/a/").text
    next_run(CATALOG)
    assert search("mug") == ["Mug"]
    assert [each.subject.split(" of A ")[1] for each in mailoutbox[1:]] == [
        "is paused",
        "works again",
    ]


def test_removing_a_paused_feed_lists_its_offers_again(next_run, search, client):
    for _ in range(4):
        next_run(status=404)
    assert search("mug") == []
    client.post(f"/seller/a/feeds/{Feed.objects.get().id}/", {"action": "remove"})
    work()
    assert (search("mug"), Feed.objects.count()) == (["Mug"], 0)


def test_a_feed_that_looks_mistaken_waits_until_the_next_one_replaces_it(next_run, mailoutbox):
    next_run(CATALOG.replace(",5,", ",0.05,"))
    assert terms("1") == (500, 10)
    assert "$5.00 to $0.05" in mailoutbox[0].body
    next_run(CATALOG.replace(",5,", ",6,"))
    assert terms("1") == (600, 10)
    statuses = Upload.objects.order_by("id").values_list("status", flat=True)
    assert list(statuses) == ["done", "cancelled", "done"]


def test_the_schedule_can_be_changed(next_run, client):
    PageForm(client.get("/seller/a/feeds/"), "feeds/").send({"action": "save", "hours": "1"})
    feed = Feed.objects.get()
    assert feed.due - feed.last_success == timedelta(hours=1)


def test_a_feeds_password_and_key_are_not_shown_again(add_feed, web_server, client):
    address = web_server.serve("/feed?key=s3cret", CATALOG).replace("//", "//me:hunter2@")
    pages = add_feed(address).text + client.get("/seller/a/feeds/").text
    assert "Confirm and import" in pages
    assert "s3cret" not in pages
    assert "hunter2" not in pages


def test_the_stores_own_network_is_out_of_reach(add_feed, web_server):
    web_server.serve("/feed", CATALOG)
    add_feed(web_server.url("/feed", host="localhost"))
    assert (Upload.objects.get().status, web_server.paths) == ("failed", [])


def test_nothing_is_fetched_when_that_is_off_or_the_shop_is_not_approved(
    add_feed, web_server, settings
):
    address = web_server.serve("/feed", CATALOG)
    settings.FETCH_URLS = False
    assert "turned the fetching of addresses off" in add_feed(address).text
    settings.FETCH_URLS = True
    Shop.objects.update(status="pending")
    assert "only for an approved shop" in add_feed(address).text
    assert (Feed.objects.count(), web_server.paths) == (0, [])


def test_a_feeds_sold_out_holds_when_its_count_changes(next_run):
    feed = "sku,title,price,stock,availability\n1,Mug,5,{},out of stock\n2,Cup,3,10,in stock\n"
    next_run(feed.format(4))
    assert not Offer.objects.get(sku="1").in_stock
    next_run(feed.format(3))
    assert not Offer.objects.get(sku="1").in_stock


def test_an_unchanged_feed_does_not_undo_a_newer_price_at_a_sales_date(next_run, operator):
    start = timezone.localdate() + timedelta(2)
    feed = f"sku,title,price,sale_price,sale_starts\n1,Mug,5,4,{start}\n2,Cup,3,,\n"
    next_run(feed)
    operator.catalog("a", "sku,price\n1,20\n")
    with mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(3)):
        start_and_end_sales()
        assert Offer.objects.get(sku="1").price == 2000
        next_run(feed)
    assert Offer.objects.get(sku="1").price == 2000


def test_a_paused_feed_recovers_though_a_few_offers_left(next_run):
    rows = [f"{n},Thing {n},5,1\n" for n in range(100, 200)]
    next_run(CATALOG + "".join(rows))
    for _ in range(4):
        next_run(status=500)
    assert Feed.objects.get().is_paused
    next_run(CATALOG + "".join(rows[5:]))
    assert Feed.objects.get().error == ""


def test_staff_cannot_make_a_feed_publish_costs(next_run, sign_in, client):
    Shop.objects.get().memberships.create(user=sign_in(), role="staff")
    header, seller = "sku,title,price,stock,cost\n", Seller(client)
    seller.preview(f"{header}9,Teapot,8,1,\n")
    seller.press("check", column_4="attribute")
    assert "Done" in seller.press("confirm").text
    next_run(f"{header}1,Mug,5,10,2.37\n")
    assert Offer.objects.values_list("cost", "listing__attributes").get(sku="1") == (237, {})
