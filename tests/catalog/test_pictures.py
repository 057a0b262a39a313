import io
import threading
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image

from catalog.models import Listing, Offer, Product
from catalog.pictures.background import FETCH_PICTURES, queue_fetching
from catalog.pictures.loading import load_pictures
from catalog.pictures.storing import own_address, store_picture
from runs.jobs import perform
from runs.models import Job
from shops.models import Shop


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (900, 600), colour).save(file, "PNG")
    return file.getvalue()


def work(turns=20):
    """What a worker would do. Gives the number of turns that it took."""
    for turn in range(turns):
        job = Job.objects.filter(kind=FETCH_PICTURES.name, status="queued").first()
        if job is None:
            return turn
        perform(job.id)
    return turns


@pytest.fixture
def name_images(operator):
    """Gives a shop one listing for each list of images, as a write would."""

    def name_images(*galleries, shop="a", variant_image="", folder=None):
        rows = [{"sku": n, "title": f"Mug {shop}{n}", "price": 5} for n in range(len(galleries))]
        operator.catalog(shop, rows)
        found = Shop.objects.get(slug=shop)
        for listing, images in zip(found.listings.order_by("id"), galleries, strict=False):
            listing.images, listing.pictures_due = images, timezone.now()
            listing.save()
        found.offers.update(image=variant_image)
        return load_pictures(found, folder=folder)

    return name_images


def pictures(shop="a"):
    return [each.pictures for each in Listing.objects.filter(shop__slug=shop).order_by("id")]


def test_pictures_are_fetched_once_re_encoded_and_served(name_images, web_server, client):
    red, blue = web_server.serve("/red", png("red")), web_server.serve("/blue", png("blue"))
    assert name_images([red, blue], [blue], variant_image=blue) == []
    assert web_server.paths == []
    work()
    name_images([red], shop="b")
    work()
    assert sorted(web_server.paths) == ["/blue", "/red"]
    (first, second), (third,) = pictures()
    assert pictures("b") == [[first]]
    assert {second, third} == {each.picture for each in Offer.objects.filter(shop__slug="a")}
    card = client.get("/api/v1/search/?q=a0").json()["results"][0]
    served = Image.open(io.BytesIO(client.get(card["picture"]).content))
    assert (served.format, served.size) == ("JPEG", (480, 320))
    assert served.getpixel((9, 9))[0] > 250
    assert not Listing.objects.exclude(pictures_due=None).exists()


def test_nothing_is_queued_while_fetching_is_off(name_images, web_server, settings):
    settings.FETCH_URLS = False
    name_images([web_server.serve("/red", png("red"))])
    assert work() == 0
    settings.FETCH_URLS = True
    queue_fetching()
    work()
    assert len(pictures()[0]) == 1


def test_an_old_picture_stays_until_a_new_one_is_in_or_it_is_cleared(name_images, web_server):
    old = store_picture(png("green"))
    name_images([own_address(old)], variant_image=own_address(old))
    name_images([web_server.url("/missing")], variant_image=web_server.url("/missing"))
    work()
    assert pictures() == [[old]]
    assert Offer.objects.get().picture == Product.objects.get().picture == old
    name_images([web_server.url("/missing")])
    assert Offer.objects.get().picture == ""
    name_images([])
    assert (pictures(), Product.objects.get().picture) == ([[]], "")


def test_a_path_that_a_command_loaded_is_known_to_that_shop_alone(name_images, tmp_path):
    (tmp_path / "mug.png").write_bytes(png("red"))
    assert name_images(["mug.png"]) == [
        "Pictures not loaded: mug.png. It is not a full web address."
    ]
    assert load_pictures(Shop.objects.get(), folder=tmp_path) == []
    ((mug,),), added = pictures(), store_picture(png("green"))
    assert name_images([own_address(added), "mug.png"]) == []
    assert pictures() == [[added, mug]]
    assert len(name_images(["mug.png", own_address("0" * 32)], shop="b")) == 2
    assert pictures("b") == [[]]


def test_a_passing_failure_is_tried_again_ever_more_seldom(name_images, web_server, monkeypatch):
    start = timezone.now()

    def at(minutes):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=minutes))
        queue_fetching()
        work()
        return web_server.paths.count("/down")

    at(0)
    name_images([web_server.serve("/down", status=503)], [web_server.serve("/back", status=503)])
    assert [at(minutes) for minutes in (0, 4, 5, 10, 15, 20)] == [1, 1, 2, 3, 3, 4]
    web_server.serve("/back", png("red"))
    assert [at(days * 1440) for days in (4, 40)] == [5, 5]
    assert list(map(len, pictures())) == [0, 1]


def test_a_failing_host_is_spared_and_holds_up_no_other(name_images, web_server):
    name_images(*([web_server.serve(f"/{n}", status=429)] for n in range(30)))
    web_server.serve("/red", png("red"))
    name_images([web_server.url("/red", "other.test")], shop="b")
    work()
    assert len(web_server.paths) <= 7
    assert len(pictures("b")[0]) == 1


def test_a_host_gets_two_requests_at_once_and_no_more(name_images, web_server):
    pair, serving, most = threading.Barrier(2, timeout=20), set(), []

    def answer(handler):
        serving.add(handler.path)
        pair.wait()
        most.append(len(serving))
        pair.wait()
        serving.remove(handler.path)
        handler.answer(png("red"))

    name_images(*([web_server.serve(f"/{n}", answer)] for n in range(6)))
    work()
    assert (max(most), list(map(len, pictures()))) == (2, [1] * 6)


def test_a_large_shop_shares_each_turn(name_images, web_server, monkeypatch):
    monkeypatch.setattr("catalog.pictures.background.BATCH", 4)
    name_images(*([web_server.serve(f"/{n}", png("red"))] for n in range(9)))
    name_images([web_server.serve("/b", png("blue"))], shop="b")
    work(turns=1)
    assert (sum(map(len, pictures())), len(pictures("b")[0])) == (2, 1)
    work()
    assert all(pictures())


def test_fetching_starts_when_the_shop_is_approved(name_images, web_server, client, sign_in):
    red = web_server.serve("/red", png("red"))
    name_images([red])
    Shop.objects.update(status="pending")
    work()
    queue_fetching()
    assert (work(), web_server.paths) == (0, [])
    sign_in(admin=True)
    assert "once the shop is approved" in client.get("/seller/a/pictures/").text
    client.post("/dashboard/shops/a/status/", {"status": "approved"})
    work()
    assert web_server.paths == ["/red"]


def test_a_seller_sees_why_a_picture_failed_and_tries_again(
    name_images, web_server, client, sign_in
):
    page = web_server.serve("/page", "<html>")
    name_images([web_server.url("/gone", "ann:secret@shop.test"), page])
    work()
    sign_in()
    assert client.post("/seller/a/pictures/").status_code == 404
    sign_in(owns="a")
    shown = client.get("/seller/a/pictures/").text
    assert [each in shown for each in ("404", "not a JPEG", "secret")] == [True, True, False]
    assert "/seller/a/pictures/" in client.get("/seller/a/settings/").text
    for path in ("/gone", "/page"):
        web_server.serve(path, png("red"))
    client.post("/seller/a/pictures/")
    work()
    assert len(pictures()[0]) == 1
    assert "/seller/a/pictures/" not in client.get("/seller/a/settings/").text
