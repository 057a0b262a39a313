import io

import pytest
from django.core.management.base import CommandError

from catalog.importing.importer import import_catalog
from catalog.matching.upkeep import match_pending
from core.progress import silent
from runs.jobs import perform
from runs.models import Job
from shops.models import Shop

ROW = b"sku,title,price,barcode,category\n1,Secret kettle,5,4006381333931,Secret things\n"


def test_a_shop_is_public_only_while_it_is_approved(operator, client, sign_in, search):
    def seen():
        pages = [f"/products/{product}/", f"/api/v1/products/{product}/", "/shops/tea-co/"]
        categories = client.get("/api/v1/categories/").json()["results"]
        found = [search("kettle"), categories, "Tea Co" in client.get("/").text]
        return {*map(bool, found), *(client.get(page).status_code == 200 for page in pages)}

    sign_in()
    assert client.post("/seller/", {"name": "Tea Co"}).url == "/seller/tea-co/uploads/"
    assert import_catalog(io.BytesIO(ROW), Shop.objects.get()).listed_offers == 0
    product = operator.product_ids("tea-co")["1"]
    assert "Waiting for approval" in client.get("/seller/tea-co/").text
    assert seen() == {False}

    sign_in(admin=True)
    for status, public in (("approved", True), ("suspended", False)):
        fields = {"status": status, "reason": "Fakes"}
        client.post("/dashboard/shops/tea-co/status/", fields, follow=True)
        assert seen() == {public}


def test_a_waiting_shop_adds_nothing_to_a_shared_page(operator, client, sign_in, search):
    sign_in()
    client.post("/seller/", {"name": "Early"}, follow=True)
    import_catalog(io.BytesIO(ROW), Shop.objects.get())
    operator.catalog("a", "sku,title,price,barcode\n1,Steel kettle,20,4006381333931\n")
    product = client.get(f"/api/v1/products/{operator.product_ids('a')['1']}/").json()
    assert (product["title"], product["price"], len(product["offers"])) == (
        "Steel kettle",
        "20.00",
        1,
    )
    assert search("secret") == []


def test_nobody_takes_over_a_shop_by_its_name(operator, client, sign_in):
    operator.catalog("tea-co", ROW)
    user = sign_in()
    assert "exists already" in client.post("/seller/", {"name": "TEA  co"}).text
    assert "at least one letter" in client.post("/seller/", {"name": "!!!"}).text
    assert not user.memberships.exists()


def test_only_an_approved_shop_can_link_other_shops_products(operator, client, sign_in):
    def linked():
        return operator.product_ids("a") == operator.product_ids("b")

    operator.catalog("a", "sku,title,price,barcode\n1,Sony cable,9,4006381333931\n")
    operator.catalog("b", "sku,title,price,brand,model\n1,Sony cable 2 m,5,Sony,DLC-HE20\n")
    before = operator.product_ids("a"), operator.product_ids("b")
    sign_in(admin=True)
    client.post("/seller/", {"name": "Bridge"})
    both = b"sku,title,price,barcode,brand,model\n1,Sony cable,5,4006381333931,Sony,DLC-HE20\n"
    import_catalog(io.BytesIO(both), Shop.objects.get(slug="bridge"))
    assert not linked()
    client.post("/dashboard/shops/bridge/status/", {"status": "approved"})
    match_pending(Shop.objects.get(slug="bridge"), silent)
    assert linked()
    client.post("/dashboard/shops/bridge/status/", {"status": "suspended", "reason": "Fakes"})
    assert (operator.product_ids("a"), operator.product_ids("b")) == before


def test_a_waiting_shop_does_not_name_a_category(operator, client, sign_in):
    sign_in()
    client.post("/seller/", {"name": "Early"})
    import_catalog(io.BytesIO(ROW.replace(b"Secret things", b"KITCHEN")), Shop.objects.get())
    operator.catalog("a", "sku,title,price,category\n1,Pan,20,Kitchen\n")
    assert client.get("/api/v1/categories/").json()["results"][0]["name"] == "Kitchen"


def test_the_operators_file_does_not_land_in_a_strangers_shop(operator, client, sign_in):
    stranger = sign_in()
    client.post("/seller/", {"name": "Acme"})
    with pytest.raises(CommandError, match=f"acme was opened by {stranger.email}"):
        operator.catalog("acme", ROW)


def test_owners_hear_of_approval_and_read_why_they_are_suspended(client, sign_in, sent_mail):
    admin, owner = sign_in(admin=True), sign_in()
    client.post("/seller/", {"name": "Tea Co"})
    assert [(each.to, each.subject) for each in sent_mail()] == [
        ([admin.email], "[Marketplace] Tea Co is waiting for approval")
    ]
    client.force_login(admin)
    status = "/dashboard/shops/tea-co/status/"
    for _ in range(2):
        client.post(status, {"status": "approved"})
    assert "is required" in client.post(status, {"status": "suspended"}).text
    assert Shop.objects.get().status == "approved"
    client.post(status, {"status": "suspended", "reason": "Sells <b>fakes"})
    approval, suspension = sent_mail()
    assert (approval.to, "approved" in approval.subject) == ([owner.email], True)
    assert "Sells <b>fakes" in suspension.body
    client.force_login(owner)
    assert "Sells &lt;b&gt;fakes" in client.get("/seller/tea-co/settings/").text


def test_mail_that_cannot_be_sent_stops_nothing(client, sign_in, sent_mail, settings, tmp_path):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = tmp_path / "a file, not a folder"
    settings.EMAIL_FILE_PATH.touch()
    sign_in(admin=True)
    assert client.post("/seller/", {"name": "Tea Co"}).status_code == 302
    assert sent_mail() == []


def test_a_large_shops_offers_vanish_at_once_and_its_cards_follow_in_a_job(
    operator, client, sign_in, search, monkeypatch
):
    monkeypatch.setattr("catalog.shop_changes.MOST_OFFERS_AT_ONCE", 0)
    operator.catalog("dear", ROW.replace(b",5,", b",9,"))
    operator.catalog("large", ROW + b"2,Teapot,7,,\n")
    ids = operator.product_ids("large")
    sign_in(admin=True)
    client.post("/dashboard/shops/large/status/", {"status": "suspended", "reason": "Fakes"})
    kettle = client.get(f"/api/v1/products/{ids['1']}/").json()
    assert (kettle["price"], [each["shop"] for each in kettle["offers"]]) == ("9.00", ["dear"])
    assert client.get(f"/products/{ids['2']}/").status_code == 404
    perform(Job.objects.get(kind="follow shop").id)
    assert search("teapot") == []
