import io

import pytest
from django.core.management.base import CommandError

from catalog.importing.importer import import_catalog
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
        client.post("/dashboard/shops/tea-co/status/", {"status": status}, follow=True)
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

    operator.catalog("a", "sku,title,price,barcode\n1,Sony TV,900,4006381333931\n")
    operator.catalog("b", "sku,title,price,brand,model\n1,Sony cable,5,Sony,DLC-HE20\n")
    before = operator.product_ids("a"), operator.product_ids("b")
    sign_in(admin=True)
    client.post("/seller/", {"name": "Bridge"})
    both = b"sku,title,price,barcode,brand,model\n1,Sony,1,4006381333931,Sony,DLC-HE20\n"
    import_catalog(io.BytesIO(both), Shop.objects.get(slug="bridge"))
    assert not linked()
    client.post("/dashboard/shops/bridge/status/", {"status": "approved"})
    assert linked()
    client.post("/dashboard/shops/bridge/status/", {"status": "suspended"})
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
