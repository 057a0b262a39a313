import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from catalog.models import Listing, Offer
from shops.models import Membership
from tests.page_forms import PageForm
from tests.queries import counted_queries

KETTLE = {
    **{"sku": "K1", "title": "Steel kettle", "price": "20.00", "cost": "7.77", "stock": 5},
    **{"description": "Boils fast.\nPours well.", "Capacity": "1,7l", "Colour": "Grey"},
}
HTMX = {"headers": {"HX-Request": "true"}}


@pytest.fixture
def kettle(operator, sign_in):
    operator.catalog("a", [KETTLE])
    sign_in(owns="a")
    return Offer.objects.get()


@pytest.fixture
def product_form(client):
    def product_form(listing_id="new"):
        return PageForm(client.get(f"/seller/a/products/{listing_id}/"), "title")

    return product_form


@pytest.fixture
def row(client):
    return lambda: PageForm(client.get("/seller/a/"), "/quick/")


def picture(colour):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(data, "PNG")
    return SimpleUploadedFile(f"{colour}.png", data.getvalue())


def stored(*fields):
    return list(Offer.objects.order_by("id").values_list(*fields, flat=len(fields) == 1))


def skus(page):
    return re.findall(r'<span class="code">(.*?)</span>', page.text)


def test_the_table_is_searched_and_filtered(operator, client, sign_in):
    operator.catalog(
        "a",
        "sku,title,price,stock,barcode\nA,Red kettle,5,1,4006381333931\nB,Blue kettle,5,0,\n"
        "C,Чайник,,3,\nD,100% free,0,3,\n",
    )
    operator.catalog("b", "sku,title,price\nZ,Red kettle,5\n")
    sign_in(owns="a")

    def found(**asked):
        return "".join(skus(client.get("/seller/a/", asked)))

    assert found() == "DCBA"
    assert [found(q=q) for q in ("KETTLE red", "4006381", "чайник", "%", "\0x")] == [*"AACD", ""]
    assert [found(show=s) for s in ("listed", "hidden", "sold-out")] == ["BA", "DC", "B"]
    assert found(show="no-picture") == "DCBA"
    page = client.get("/seller/a/").text
    assert "No price" in page
    assert "The price is zero" in page


def test_a_pasted_sku_brings_its_variants(operator, client, sign_in):
    operator.catalog("a", "sku,title,price\nTS100,Cap,5\nTS100-RED,Red cap,5\nTS200,Hat,5\n")
    sign_in(owns="a")
    assert skus(client.get("/seller/a/?q=TS100")) == ["TS100-RED", "TS100"]


def test_paging_reaches_every_offer_at_a_fixed_cost(operator, client, sign_in):
    operator.catalog("a", [{"sku": n, "title": f"Mug {n}", "price": 5} for n in range(120)])
    sign_in(owns="a")

    def follow(page, relation):
        link = re.search(rf'rel="{relation}" href="(.*?)"', page.text)
        return link and client.get(f"/seller/a/{link[1]}")

    pages = [client.get("/seller/a/")]
    while following := follow(pages[-1], "next"):
        pages.append(following)
    assert [sku for page in pages for sku in skus(page)] == [str(n) for n in range(119, -1, -1)]
    assert skus(follow(pages[2], "prev")) == skus(pages[1])
    assert skus(follow(pages[1], "prev")) == skus(pages[0])
    with counted_queries() as queries:
        client.get("/seller/a/")
    assert len(queries) < 15


def test_an_inline_edit_reaches_shoppers_and_the_price_history(kettle, row, client):
    answer = row().send({"price": "$18,50", "stock": "1,200"}, **HTMX)
    assert answer.text.startswith("<tbody")
    assert 'value="18.50"' in answer.text
    assert stored("price", "stock") == [(1850, 1200)]
    assert client.get("/api/v1/search/?q=kettle").json()["results"][0]["price"] == "18.50"
    assert [change.price for change in kettle.price_changes.order_by("time")] == [2000, 1850]


def test_an_inline_edit_after_signing_out_reloads_the_page(kettle, row, client):
    form = row()
    client.logout()
    assert form.send({"price": "21"}, **HTMX).headers["HX-Refresh"] == "true"
    assert stored("price") == [2000]


def test_an_inline_edit_returns_only_to_our_own_pages(kettle, client):
    form = PageForm(client.get("/seller/a/?q=steel"), "/quick/")
    assert form.send({"stock": ""}).redirect_chain[0][0].startswith("/seller/a/?q=steel#")
    assert form.send({"back": "//example.com/"}).redirect_chain[0][0].startswith("/seller/a/#")
    assert stored("stock") == [None]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"price": "1,299"}, "read in two ways"),
        ({"price": "€5"}, "sells in USD"),
        ({"price": "-5"}, "negative"),
        ({"price": "19.9999"}, "2 decimals"),
        ({"price": "cheap"}, "Not a number"),
        ({"stock": "1.5"}, "whole number"),
        ({"stock": "-1"}, "negative"),
        ({"stock": "9" * 11}, "Too large"),
        ({"price": "21", "seen": "[]"}, "after you opened"),
    ],
)
def test_a_bad_entry_is_explained_and_changes_nothing(kettle, row, typed, message):
    assert message in row().send(typed).text
    assert stored("price", "stock") == [(2000, 5)]


def test_a_stale_form_neither_restocks_nor_overwrites(kettle, row):
    first, second = row(), row()
    Offer.objects.update(stock=2)  # three were sold
    first.send({"price": "21"})
    assert stored("price", "stock") == [(2100, 2)]

    refused = second.send({"price": "19", "stock": "9"})
    assert "changed to $21.00" in refused.text
    assert "changed to 2 " in refused.text
    assert stored("price", "stock") == [(2100, 2)]
    PageForm(refused, "/quick/").send()
    assert stored("price", "stock") == [(1900, 9)]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.booleans(), st.none() | st.integers(0, 9)), max_size=4))
def test_only_a_stock_typed_over_the_current_one_is_stored(kettle, row, steps):
    Offer.objects.update(stock=5)
    form, expected = row(), 5
    for is_sold, typed in steps:
        if is_sold:
            expected = max(0, expected - 1)
            Offer.objects.update(stock=expected)
        form.send({} if typed is None else {"stock": typed}, **HTMX)
        expected = typed if typed is not None and expected == 5 else expected
        assert stored("stock") == [expected]


def test_a_price_far_off_waits_to_be_confirmed(kettle, row, product_form):
    asked = row().send({"price": "2000"})
    assert "$2,000.00 is right" in asked.text
    PageForm(asked, "/quick/").send({"price": "20000", "confirmed-price": "200000"})
    assert stored("price") == [2000]
    PageForm(asked, "/quick/").send({"confirmed-price": "200000"})
    assert stored("price") == [200000]
    assert "$20.00 is right" in product_form(kettle.listing_id).send({"offer-price": "20"}).text


def test_a_product_is_added_once_with_its_variants(kettle, product_form, search, client):
    form = product_form()
    typed = {
        **{"title": "Flask", "category_path": "Kitchen>Flasks", "offer-sku": "F"},
        **{"offer-price": "1 299,50", "offer-stock": "3", "pictures": [picture("red")]},
        **{"attributes-name": ["Weight", ""], "attributes-value": ["1500g", ""]},
        **{"choices-name": ["Size", "Colour"], "choices-value": ["0,5l, 1l", "Red,Blue"]},
    }
    form.send(typed)
    assert "Saved." in form.send({**typed, "pictures": []}).text
    assert stored("sku", "price", "stock", "options")[1:3] == [
        ("F-0,5l-Red", 129950, 3, {"Size": "500 ml", "Colour": "Red"}),
        ("F-0,5l-Blue", 129950, 3, {"Size": "500 ml", "Colour": "Blue"}),
    ]
    flask = Listing.objects.get(title="Flask")
    assert (flask.offers.count(), flask.attributes) == (4, {"Weight": "1.5 kg"})
    assert (flask.category.name, search("flask")) == ("Flasks", ["Flask"])
    assert flask.pictures[0] in client.get("/seller/a/").text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"title": " "}, "required"),
        ({"offer-sku": "K1"}, "has the SKU K1"),
        ({"offer-list_price": "4"}, "above the price"),
        ({"attributes-name": ["A", "a"], "attributes-value": ["1", "2"]}, "there twice"),
        ({"attributes-name": [""], "attributes-value": ["1"]}, "needs a name"),
        ({"choices-name": ["Size"], "choices-value": ["M, Medium"]}, "mean the same"),
        ({"choices-name": [*"abcde"], "choices-value": ["1,2,3"] * 5}, "243 variants"),
        ({"choices-name": "a", "choices-value": "x, y", "offer-barcode": "1"}, "own barcode"),
        ({"category_path": ">".join("abcdefghijk")}, "At most 10 levels"),
    ],
)
def test_a_refused_product_keeps_what_was_typed(kettle, product_form, typed, message):
    given = {"title": "Pan", "brand": "Acme", "offer-price": "5", "pictures": [picture("red")]}
    page = product_form().send(given | typed)
    assert message in page.text
    assert "Taken down" not in page.text
    assert Listing.objects.count() == 1
    kept = PageForm(page, "title").values
    assert (kept["brand"], len(kept["image"])) == (["Acme"], 1)


def test_an_edit_saves_only_what_was_changed(kettle, product_form, operator):
    form = product_form(kettle.listing_id)
    operator.catalog("a", [{"sku": "K1", "stock": 1, "description": "New words", "price": 22}])
    form.send(
        {
            "brand": "Acme",
            "attributes-name": ["Capacity", "Colour", "Power"],
            "attributes-value": ["1.7 L", "", "2.2kw"],
        }
    )
    assert stored("price", "stock", "listing__brand", "listing__description") == [
        (2200, 1, "Acme", "New words")
    ]
    assert Listing.objects.get().attributes == {"Capacity": "1.7 L", "Power": "2200 W"}
    assert "changed to New words" in form.send({"description": "Mine"}).text


def test_pictures_are_added_ordered_and_removed(kettle, product_form):
    def pictures():
        return Listing.objects.get().pictures

    def form():
        return product_form(kettle.listing_id)

    bad = SimpleUploadedFile("notes.txt", b"words")
    refused = form().send({"pictures": [picture("red"), bad, picture("green"), picture("blue")]})
    assert "notes.txt was not added" in refused.text
    PageForm(refused, "title").send()
    red, green, blue = pictures()
    form().send({"image-position": [1, 2, 1]})
    assert pictures() == [blue, red, green]
    form().send({"remove-image": form().values["image"][0]})
    assert pictures() == [red, green]
    assert Listing.objects.get().product.picture == red


def test_variants_are_added_edited_and_archived(kettle, client, search):
    def add(value, **more):
        form = PageForm(
            client.get(f"/seller/a/products/{kettle.listing_id}/new-variant/"), "offer-sku"
        )
        return form.send({"offer-options-name": "Colour", "offer-options-value": value, **more})

    assert "required" in add("").text
    add("Grün", **{"offer-sku": "G"})
    assert skus(client.get("/seller/a/?q=grün")) == ["G"]
    added = add("Grey", picture=picture("grey"), **{"offer-barcode": "4006381333930"})
    assert "not a valid barcode" in added.text
    assert "already has these options" in add("GRAY").text
    grey = Offer.objects.latest("id")
    assert (grey.price, grey.cost, grey.stock, len(grey.picture)) == (2000, 777, None, 32)

    page = client.get(f"/seller/a/offers/{grey.id}/")
    PageForm(page, "offer-sku").send({"offer-unlisted": "hidden", "offer-condition": "used"})
    assert stored("unlisted", "condition", "picture")[2] == ("hidden", "used", grey.picture)
    PageForm(page, "/remove/").send()
    assert (stored("unlisted"), search("kettle")) == (["", "", "archived"], ["Steel kettle"])


def test_a_removed_product_can_be_restored(kettle, client, search):
    page = PageForm(client.get(f"/seller/a/products/{kettle.listing_id}/"), "/remove/").send()
    assert (skus(page), search("kettle")) == ([], [])
    PageForm(client.get("/seller/a/?show=archived"), "/restore/").send()
    assert search("kettle") == ["Steel kettle"]


def test_staff_neither_see_nor_change_costs(kettle, client, product_form):
    staff_form_paths = ("", f"products/{kettle.listing_id}/", f"offers/{kettle.id}/")
    paths = [f"/seller/a/{each}" for each in staff_form_paths]
    paths.append(f"{paths[1]}new-variant/")
    assert all("7.77" in client.get(path).text for path in paths)
    Membership.objects.update(role="staff")
    assert not any(re.search(r"7\.77|\b777\b|offer-cost", client.get(path).text) for path in paths)
    form = product_form(kettle.listing_id)
    form.send({"offer-price": "21", "offer-cost": "1"})
    Membership.objects.update(role="owner")
    form.send({"offer-stock": "4"})
    assert stored("price", "cost", "stock") == [(2100, 777, 4)]


def test_only_the_shops_members_reach_its_products(kettle, client, operator, sign_in):
    paths = [f"products/{kettle.listing_id}/{each}" for each in ("", "remove/", "new-variant/")]
    paths += [f"offers/{kettle.id}/{each}" for each in ("", "quick/", "remove/", "restore/")]

    def answers(shop):
        return {client.post(f"/seller/{shop}/{path}").status_code for path in paths}

    operator.catalog("b", "sku,title,price\nZ,Pan,5\n")
    sign_in(owns="b")
    assert answers("a") == answers("b") == {404}
    sign_in(admin=True)
    assert answers("a") == {403}
    client.logout()
    assert answers("a") == {302}
    assert stored("unlisted") == ["", ""]
