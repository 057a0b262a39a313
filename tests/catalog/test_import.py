import io

import pytest
from django.core.management.base import CommandError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from catalog.importing import passes
from catalog.models import CatalogChange, Offer, PriceChange
from shops.models import Shop
from tests.catalog.seller import without_icons

FULL = {
    "sku": "K-1",
    "title": "Kettle",
    "price": "24.99",
    "stock": "7",
    "cost": "11.00",
    "list_price": "30.00",
    "brand": "Brewly",
    "category": "Kitchen > Kettles",
    "description": "Boils water.\nQuickly.",
    "barcode": "4006381333931",
    "model": "BK-170",
    "condition": "refurbished",
    "manufactured": "2024-05-01",
    "warranty": "24",
    "image": "https://pictures.invalid/kettle.jpg",
    "Colour": "Red",
}


def exported(operator):
    return operator.export("catalog", "--shop", "a")


def test_every_column_is_stored_and_exported(operator):
    report = operator.catalog("a", [FULL])
    counts = [report[name] for name in ("rows", "products", "offers", "listed_offers", "rejected")]
    assert counts == [1, 1, 1, 1, 0]
    (row,) = exported(operator)
    assert row == {**FULL, "product_id": row["product_id"]}
    assert Shop.objects.get().status == "approved"


def test_the_same_file_twice_changes_nothing(operator):
    operator.catalog("a", [FULL])
    report = operator.catalog("a", [FULL])
    assert (report["added"], report["changed"]) == (0, 0)
    assert (CatalogChange.objects.count(), PriceChange.objects.count()) == (1, 1)


def test_an_update_keeps_what_it_does_not_mention_and_clears_on_request(operator):
    operator.catalog("a", [FULL])
    (before,) = exported(operator)
    operator.catalog("a", "sku,price,brand,stock,COLOUR\nK-1,19.99,,<clear>,Blue\n")
    assert exported(operator) == [{**before, "price": "19.99", "stock": "", "Colour": "Blue"}]
    assert list(PriceChange.objects.order_by("time").values_list("price", flat=True)) == [
        2499,
        1999,
    ]


def test_rows_without_a_price_are_kept_but_not_for_sale(operator, search):
    report = operator.catalog("a", "sku,title,price\n1,Red mug,5\n2,Blue mug,\n3,Green mug,0\n")
    assert [report[name] for name in ("products", "offers", "listed_offers")] == [2, 2, 1]
    assert len(exported(operator)) == 3
    assert search("mug") == ["Red mug"]
    operator.catalog("a", "sku,price\n2,6\n")
    assert sorted(search("mug")) == ["Blue mug", "Red mug"]


def test_blank_stock_is_untracked_and_negative_stock_is_none(operator, client):
    operator.catalog("a", "sku,title,price,stock\n1,Mug,5,\n2,Cup,5,-3\n")
    ids = operator.product_ids("a").values()
    in_stock = [client.get(f"/api/v1/products/{id_}/").json()["in_stock"] for id_ in ids]
    assert in_stock == [True, False]


def test_repeated_and_untitled_rows_are_reported(operator):
    report = operator.catalog("a", "sku,title,price\n1,Mug,5\n2,,6\n1,Cup,7\n,Jug,8\n")
    assert [(each["row"], each["column"]) for each in report["problems"]] == [
        (3, "title"),
        (4, "sku"),
    ]
    assert [row["title"] for row in exported(operator)] == ["Mug", "Jug"]


def test_a_dry_run_reports_and_stores_nothing(operator):
    assert operator.catalog("a", [FULL], "--dry-run")["added"] == 1
    assert not Shop.objects.exists()
    operator.catalog("a", [FULL])
    assert operator.catalog("a", "sku,price\nK-1,5\n", "--dry-run")["changed"] == 1
    assert Offer.objects.get().price == 2499


def test_a_file_with_no_good_row_fails_and_makes_no_shop(operator):
    with pytest.raises(CommandError, match=r"No row could be imported\. Row 2, price 'free'"):
        operator.catalog("a", "sku,title,price\n1,Mug,free\n")
    assert not Shop.objects.exists()


def test_an_import_cut_off_midway_can_be_run_again(operator, monkeypatch):
    rows = [{"sku": n, "title": f"Mug {n}", "price": n} for n in range(1, 6)]
    monkeypatch.setattr(passes, "BATCH", 2)
    write = passes.write_targets

    def cut_off_in_second_batch(shop, changes):
        write(shop, changes)
        if Offer.objects.count() > 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(passes, "write_targets", cut_off_in_second_batch)
        with pytest.raises(CommandError, match="Interrupted"):
            operator.catalog("a", rows)
    assert operator.catalog("a", rows)["added"] == 3
    assert [row["sku"] for row in exported(operator)] == list("12345")


@pytest.mark.parametrize(
    "heading",
    [
        "Cost price",
        "Wholesale price",
        "cost (USD)",
        "Supplier cost",
        "AvgCost",
        "GrossMargin",
        "Net price",
    ],
)
def test_a_cost_under_another_name_never_reaches_shoppers(operator, client, heading):
    operator.catalog("a", f"sku,title,price,unit cost,{heading}\n1,Mug,5,1.11,2.37\n")
    page = without_icons(client.get(f"/products/{operator.product_ids('a')['1']}/"))
    assert "1.11" not in page
    assert "2.37" not in page


TEXT = st.text("=+-@'\" ,;ab1é\n", max_size=8)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXT, TEXT, TEXT)
def test_an_export_holds_no_formula_and_imports_with_no_change(operator, sku, title, colour):
    row = {"sku": f"{sku}s", "title": f"{title}t", "price": "1.50", "=Colour": colour}
    operator.catalog("a", [row])
    text = operator.run("export_catalog", "--shop", "a")
    cells = [cell for each in exported(operator) for cell in (*each, *each.values())]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    report = operator.catalog("a", text)
    assert (report["added"], report["changed"], report["rejected"]) == (0, 0, 0)


def test_pictures_beside_the_file_are_re_encoded_and_served(operator, client):
    Image.new("RGBA", (2000, 1000), "red").save(operator.folder / "mug.png")
    operator.catalog("a", "sku,title,price,image\n1,Mug,5,mug.png\n")
    (card,) = client.get("/api/v1/search/?q=mug").json()["results"]
    served = Image.open(io.BytesIO(client.get(card["picture"]).content))
    assert (served.format, served.size) == ("JPEG", (480, 240))


@pytest.mark.parametrize("image", ["../outside.png", "missing.png", "file.csv"])
def test_a_picture_that_cannot_be_used_costs_only_itself(operator, client, image):
    Image.new("RGB", (9, 9)).save(operator.folder.parent / "outside.png")
    report = operator.catalog("a", f"sku,title,price,image\n1,Mug,5,{image}\n")
    assert report["notes"][0].startswith("Pictures not loaded")
    assert client.get("/api/v1/search/?q=mug").json()["results"][0]["picture"] is None


def test_attributes_keep_the_files_order(operator, client):
    operator.catalog("a", "sku,title,price,Screen size,RAM,Colour\n1,Laptop,5,14,8 GB,Red\n")
    product = client.get(f"/api/v1/products/{operator.product_ids('a')['1']}/").json()
    assert list(product["attributes"]) == ["Screen size", "RAM", "Colour"]


def test_uploading_the_price_suggestions_publishes_nothing_of_them(operator):
    operator.catalog("a", [FULL])
    report = operator.catalog("a", operator.run("export_prices", "--shop", "a"))
    assert report["changed"] == 0
    assert report["notes"] == ["Columns left out: suggested_price, reason."]


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        (
            "<p>Hot &amp; <b>fast</b></p><ul><li>1 L</li></ul><script>x()</script>",
            "Hot & fast\n1 L",
        ),
        ("Fits sizes <5 and >2 & more", "Fits sizes <5 and >2 & more"),
    ],
)
def test_a_description_loses_its_markup_and_nothing_else(operator, written, stored):
    operator.catalog("a", [{**FULL, "description": written}])
    assert exported(operator)[0]["description"] == stored


def test_an_isbn_10_is_not_reported_as_an_invalid_barcode(operator):
    report = operator.catalog("a", "title,price,barcode\nA,5,0-306-40615-2\nB,5,0306406153\n")
    assert report["notes"] == ["Barcodes that are not valid, and so not used for matching: row 3."]
