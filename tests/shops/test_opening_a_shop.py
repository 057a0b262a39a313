import io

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
