"""Later files find what earlier ones stored, whatever their format."""

from datetime import timedelta
from unittest import mock

import pytest
from django.core.management.base import CommandError
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog.editing.edits import Edit, edit_product
from catalog.editing.takedowns import take_down
from catalog.importing import passes
from catalog.models import Listing, Offer, PriceChange
from catalog.saving.planned_prices import start_and_end_sales
from core.errors import RefusalError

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
            "Colour": st.sampled_from(["", "", "Red", "Blue"]),
            "option: Size": st.sampled_from(["", "S", "M"]),
            "price": st.sampled_from(["", "4.50", "9"]),
            "stock": st.sampled_from(["", "-1", "0", "7"]),
            "status": st.sampled_from(["", "", "draft", "published"]),
        }
    ),
    max_size=6,
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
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


def test_a_list_without_skus_gains_a_size(operator):
    operator.catalog("a", "title,size,price\nShirt,S,10\n")
    operator.catalog("a", "title,size,price\nShirt,S,15\nShirt,M,15\n")
    assert offers("price") == [(1500,), (1500,)]


def test_magento_children_alone_do_not_publish_a_disabled_parent(operator):
    head = "sku,product_type,name,price,product_online,visibility,configurable_variations\n"
    child = "T-S,simple,Tee S,10,1,Not Visible Individually,\n"
    operator.catalog(
        "a", head + child + 'T,configurable,Tee,,2,"Catalog, Search","sku=T-S,size=S"\n'
    )
    assert not Offer.objects.public()
    operator.catalog("a", head + child.replace("10", "11"))
    assert not Offer.objects.public()


def test_woo_variations_alone_do_not_publish_a_private_parent(operator):
    head = "ID,Type,SKU,Name,Published,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n"
    child = "11,variation,T-S,Tee - S,1,10,id:10,Size,S\n"
    operator.catalog("a", head + "10,variable,T,Tee,0,,,Size,S\n" + child)
    assert not Offer.objects.public()
    operator.catalog("a", head + child)
    assert not Offer.objects.public()


@pytest.mark.parametrize("status", ["Do not publish", "Not for sale", "In review"])
def test_an_unknown_status_is_not_published(operator, status):
    operator.catalog("a", f"sku,title,price,status\n1,Mug,5,active\n2,Cup,5,{status}\n")
    assert [each.sku for each in Offer.objects.public()] == ["1"]


def test_a_lone_sale_price_holds_only_below_the_regular_one(operator):
    operator.catalog("a", "sku,title,price\n1,Mug,10\n2,Cup,10\n")
    operator.catalog("a", "sku,sale_price\n1,15\n2,8\n")
    assert offers("price", "list_price") == [(1000, None), (800, 1000)]


def test_clearing_the_sale_price_ends_the_sale(operator):
    operator.catalog("a", "sku,title,price,sale_price\n1,Mug,10,8\n")
    operator.catalog("a", "sku,sale_price\n1,<clear>\n")
    assert offers("price") == [(1000,)]


def test_a_future_sale_100_times_off_waits(operator):
    operator.catalog("a", "sku,title,price\n1,TV,999\n")
    file = f"sku,price,sale_price,sale_starts\n1,999,8.99,{timezone.localdate() + timedelta(2)}\n"
    assert operator.catalog("a", file, "--dry-run")["warnings"]


def test_offers_that_leave_are_counted_once(operator):
    rows = [f"shirt,S{n},Shirt,{n},5\n" for n in range(3)] + [
        f",M{n},Mug {n},,5\n" for n in range(9)
    ]
    operator.catalog("a", "handle,sku,title,option: Size,price\n" + "".join(rows))
    file = "sku,status\nS0,hidden\nS1,hidden\nS2,hidden\n"
    assert operator.catalog("a", file, "--dry-run")["warnings"] == []


def test_an_export_with_many_attribute_names_imports_again(operator):
    rows = "".join(f"{n},Thing {n},5,1,spec_{n}=x\n" for n in range(500))
    operator.catalog("a", "sku,name,price,product_online,additional_attributes\n" + rows)
    assert operator.catalog("a", operator.run("export_catalog", "--shop", "a"))["changed"] == 0


def test_a_take_down_does_not_swallow_other_offers(operator):
    operator.catalog("a", "sku,title,price\n1,Fake shirt,5\n2,Honest shirt,5\n")
    take_down(Offer.objects.get(sku="1").listing_id, "Counterfeit")
    operator.catalog("a", "handle,sku,title,option: Size\nh,1,Shirt,S\nh,2,Shirt,M\n")
    assert [each.sku for each in Offer.objects.public()] == ["2"]


def test_an_export_keeps_a_sku_apart_from_a_handle_like_it(operator):
    operator.catalog("a", "sku,title,price\n100,Mug,5\n")
    operator.catalog(
        "a", "handle,sku,title,option: Size,price\n100,S1,Shirt,S,20\n100,S2,Shirt,M,20\n"
    )
    before = offers("sku", "listing__title")
    operator.catalog("a", operator.run("export_catalog", "--shop", "a"))
    assert offers("sku", "listing__title") == before


def test_the_same_file_twice_changes_nothing_across_batches(operator, monkeypatch):
    monkeypatch.setattr("catalog.importing.passes.BATCH", 1)
    operator.catalog("a", "handle,sku,title,option: Size,price\nh,1,Shirt,S,5\nh,2,Shirt,M,5\n")
    file = "sku,model\n1,MPN-S\n2,MPN-M\n"
    operator.catalog("a", file)
    before = offers("listing__model")
    operator.catalog("a", file)
    assert offers("listing__model") == before


def test_rows_titled_like_a_handle_are_its_variants(operator):
    operator.catalog("a", "handle,title,size,price\n,Shirt,S,5\n,Shirt,M,5\nShirt,Shirt,L,5\n")
    assert (Listing.objects.count(), Offer.objects.count()) == (1, 3)


def test_one_row_without_a_sku_updates_its_variant(operator):
    operator.catalog("a", "title,size,price\nShirt,S,10\nShirt,M,10\n")
    report = operator.catalog("a", "title,size,price\nshirt,M,12\nCap,M,3\n")
    assert (report["added"], offers("price")) == (1, [(1000,), (1200,), (300,)])


@pytest.mark.parametrize("heading", ["option: Colour", "Colour"])
def test_one_variants_option_can_be_cleared(operator, heading):
    head = f"handle,sku,title,{heading},price\n"
    operator.catalog("a", head + "h,1,Shirt,Red,5\nh,2,Shirt,Blue,5\n")
    operator.catalog("a", head + "h,1,Shirt,<clear>,5\nh,2,Shirt,Blue,5\n")
    assert offers("options") == [({},), ({"Colour": "Blue"},)]


def test_a_whole_list_with_only_sale_prices_sells_at_them(operator):
    for price in (10, 15):
        operator.catalog("a", f"sku,title,Sale price\n1,Mug,{price}\n")
    assert offers("price", "list_price") == [(1500, None)]


def test_a_taken_down_listing_keeps_the_name_by_which_files_find_it(operator):
    operator.catalog("a", "title,price\nFake watch,5\n")
    listing = Listing.objects.get()
    take_down(listing.id, "Counterfeit")
    with pytest.raises(RefusalError, match="While it is taken down"):
        edit_product(
            listing.shop, listing.id, Edit({"title": "Watch"}, {"title": "Fake watch"}), {}
        )
