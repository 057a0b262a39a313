"""Later files find what earlier ones stored, whatever their format."""

from datetime import timedelta
from unittest import mock

import pytest
from django.core.management.base import CommandError
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog.importing import passes
from catalog.models import Listing, Offer, PriceChange
from catalog.saving.sales import start_and_end_sales

SHOPIFY = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price\n"
SHIRT = SHOPIFY + "shirt,Shirt,Size,S,S1,10\nshirt,,,M,S2,11\n"
TEN = [{"sku": n, "title": f"Mug {n}", "price": 5} for n in range(10)]


def offers(*fields):
    return list(Offer.objects.order_by("id").values_list(*fields))


def test_a_sku_and_a_price_update_one_variant(operator):
    operator.catalog("a", SHIRT)
    report = operator.catalog("a", "sku,price,stock\nS1,9,4\nS2,11,\n")
    assert [report[name] for name in ("products", "changed", "unchanged")] == [1, 1, 1]
    assert offers("sku", "price", "stock") == [("S1", 900, 4), ("S2", 1100, None)]


def test_a_lone_row_titles_only_its_own_variant(operator):
    operator.catalog("a", SHIRT)
    operator.catalog("a", "sku,title,Size,Fabric\nS2,Roomy shirt,L,Linen\n")
    assert offers("listing__title", "title", "options", "listing__attributes") == [
        ("Shirt", "", {"Size": "S"}, {"Fabric": "Linen"}),
        ("Shirt", "Roomy shirt", {"Size": "L"}, {"Fabric": "Linen"}),
    ]


def test_a_sku_that_two_offers_share_is_not_guessed(operator):
    operator.catalog("a", SHIRT + "cap,Cap,Size,S,S1,4\n")
    report = operator.catalog("a", "sku,price\nS1,9\nS2,9\n")
    assert "2 offers have this SKU" in report["problems"][0]["reason"]
    assert offers("price") == [(1000,), (900,), (400,)]


def test_a_new_product_that_reuses_a_sku_overwrites_nothing(operator):
    operator.catalog("a", SHIRT)
    operator.catalog("a", SHOPIFY + "cap,Cap,Size,S,S1,4\n")
    assert offers("listing__title", "price") == [("Shirt", 1000), ("Shirt", 1100), ("Cap", 400)]


@pytest.mark.parametrize(
    "later",
    [
        SHIRT.replace("shirt,", "linen-shirt,"),
        SHIRT.replace("S1", "X1"),
        SHIRT.replace(",M,", ",L,"),
    ],
    ids=["handle", "sku", "option"],
)
def test_renaming_one_thing_doubles_nothing(operator, later):
    operator.catalog("a", SHIRT)
    assert operator.catalog("a", later)["added"] == 0
    assert (Listing.objects.count(), Offer.objects.count()) == (1, 2)


def test_separate_rows_become_variants_and_keep_their_offers(operator, search):
    operator.catalog("a", "sku,title,price,cost\nS1,Shirt S,10,3\nS2,Shirt M,11,4\n")
    operator.catalog("a", SHIRT)
    assert offers("listing__title", "cost") == [("Shirt", 300), ("Shirt", 400)]
    assert search("shirt") == ["Shirt"]


def test_a_product_that_gains_a_sku_is_the_same_product(operator):
    operator.catalog("a", "title,price\nMug,5\n")
    operator.catalog("a", "sku,title,price\nM1,Mug,6\n")
    assert offers("sku", "price") == [("M1", 600)]


def test_a_count_ends_sold_out(operator):
    operator.catalog("a", "sku,title,price,stock\n1,Mug,5,out of stock\n2,Cup,5,10+\n")
    assert offers("stock", "in_stock") == [(None, False), (10, True)]
    operator.catalog("a", "sku,stock\n1,3\n")
    assert offers("stock", "in_stock")[0] == (3, True)


def test_a_rejected_rows_offer_is_not_taken_for_missing(operator):
    operator.catalog("a", TEN[:3])
    report = operator.catalog("a", "sku,price\n0,5\n1,oops\n", "--unlist-missing")
    assert report["unlisted"] == 1
    assert offers("unlisted") == [("",), ("",), ("missing",)]


def test_a_missing_offer_returns_with_a_price_but_not_with_a_count(operator):
    operator.catalog("a", TEN[:2])
    operator.catalog("a", [TEN[0], TEN[2]], "--unlist-missing")
    operator.catalog("a", "sku,stock\n1,4\n")
    assert offers("unlisted") == [("",), ("missing",), ("",)]
    operator.catalog("a", TEN[1:2])
    assert Offer.objects.public().count() == 3


@pytest.mark.parametrize(
    ("rows", "arguments", "cause"),
    [
        ([{**each, "price": 500} for each in TEN], (), "10 prices change by a factor of 50"),
        ([{**TEN[0], "price": "0.05"}], (), r"row 2 from \$5.00 to \$0.05"),
        (TEN[:2], ("--unlist-missing",), "8 of your 10 offers leave the store"),
        ([{**each, "price": 0} for each in TEN], (), "10 of your 10 offers leave"),
    ],
)
def test_what_looks_like_a_mistake_waits_for_confirmation(operator, rows, arguments, cause):
    operator.catalog("a", TEN)
    before = operator.export("catalog", "--shop", "a")
    with pytest.raises(CommandError, match=f"Nothing was imported.*{cause}"):
        operator.catalog("a", rows, *arguments)
    assert operator.export("catalog", "--shop", "a") == before
    operator.catalog("a", rows, *arguments, "--confirm")
    assert operator.export("catalog", "--shop", "a") != before


def test_the_command_takes_a_column_map_and_remembers_it(operator):
    operator.catalog("a", "sku,title,Price (trade)\n1,Mug,5\n", "--map", "price (trade)=price")
    operator.catalog("a", "sku,title,Price (trade)\n1,Mug,6\n")
    assert offers("price") == [(600,)]
    with pytest.raises(CommandError, match="no column headed 'Netto'"):
        operator.catalog("a", "sku,price\n1,6\n", "--map", "Netto=price")


def dated_sale(operator):
    today = timezone.localdate()
    sale = {"sale price": 4, "sale start": today + timedelta(2), "sale end": today + timedelta(4)}
    operator.catalog("a", [{**TEN[0], **sale}])


def price_in(days):
    with mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(days)):
        start_and_end_sales()
    return Offer.objects.values_list("price", "list_price", "listing__product__price").get()


def test_a_sale_starts_and_ends_by_itself(operator):
    dated_sale(operator)
    regular, reduced = (500, None, 500), (400, 500, 400)
    assert [price_in(days) for days in (1, 2, 4, 5)] == [regular, reduced, reduced, regular]
    assert [each.price for each in PriceChange.objects.order_by("time")] == [500, 400, 500]


def test_a_newer_price_calls_a_planned_sale_off(operator):
    dated_sale(operator)
    operator.catalog("a", "sku,price\n0,7\n")
    assert [price_in(3), price_in(6)] == [(700, None, 700)] * 2


def test_an_attribute_named_like_a_column_survives_the_export(operator):
    row = {**TEN[0], "attribute: Price": "fair", "attribute: Brand": "own", "RAM": "8192MB"}
    operator.catalog("a", [row])
    assert operator.catalog("a", operator.run("export_catalog", "--shop", "a"))["changed"] == 0
    assert Listing.objects.get().attributes == {"Price": "fair", "Brand": "own", "RAM": "8 GB"}


VARIANTS = st.lists(
    st.fixed_dictionaries(
        {
            "handle": st.sampled_from(["", "p", "q"]),
            "sku": st.sampled_from(["", "1", "2", "3", "4"]),
            "title": st.sampled_from(["Shirt", "Shirt - blue", "Cap"]),
            "option: Size": st.sampled_from(["", "S", "M"]),
            "price": st.sampled_from(["", "4.50", "9"]),
            "stock": st.sampled_from(["", "-1", "0", "7"]),
            "status": st.sampled_from(["", "", "draft", "published"]),
        }
    ),
    max_size=6,
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(VARIANTS, min_size=1, max_size=3), st.sampled_from([1, 400]))
def test_after_any_files_the_last_one_and_the_export_change_nothing(operator, files, batch):
    with transaction.atomic(), mock.patch.object(passes, "BATCH", batch):
        for rows in files:
            rows = [{"sku": "always", "title": "Jug"}, *rows]
            operator.catalog("a", rows, "--confirm")
        exported = operator.run("export_catalog", "--shop", "a")
        for again in (rows, exported):
            report = operator.catalog("a", again, "--confirm")
            assert operator.run("export_catalog", "--shop", "a") == exported
        assert (report["rejected"], report["examples"]) == (0, [])
        transaction.set_rollback(True)


def test_a_column_that_makes_everything_one_product_is_refused(operator, monkeypatch):
    monkeypatch.setattr("catalog.importing.staging.MOST_ROWS_OF_A_PRODUCT", 9)
    with pytest.raises(CommandError, match=r"name the same product \(handle mugs\)"):
        operator.catalog("a", [{**each, "handle": "mugs"} for each in TEN])
