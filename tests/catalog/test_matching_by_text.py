import contextlib
import subprocess
import sys
from datetime import timedelta
from string import ascii_lowercase

import pytest
from django.conf import settings
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from stdnum import ean

from catalog.matching import by_text
from catalog.matching.comparing.differences import contradictions
from catalog.matching.comparing.evidence import could_be_one
from catalog.matching.comparing.profiles import Profile
from catalog.matching.identifiers import gtin
from catalog.matching.upkeep import queue_leftovers
from catalog.models import KeyBlock, Listing, Merge, PendingBatch
from shops.models import Shop
from tests.catalog.selling import EAN, OTHER_EAN, coded, doubts, same_product, sell, titled, work

KETTLE = "Brenna Aurora Cordless Kettle 1.7 l"


@pytest.mark.parametrize(
    ("first", "second", "basis"),
    [
        (titled("Lumo Turntable - PSLX350H"), titled("Lumo PS-LX350H Belt-Drive Deck"), "code"),
        (titled("Lumo Black Camera DSCW170B"), titled("Lumo DSC-W170 Camera, Black"), "code"),
        (coded("SH350", title="Sony headset"), titled("Sony SH 350 over-ear headset"), "code"),
        (titled("Lumo KX-1200 Cordless Phone"), titled("KX1200 Cordless Phone"), "code"),
        (titled("Lumo Black Speaker - AM530BK"), titled("Lumo AM530-BLK Speaker, black"), "code"),
        (titled("Lumo Black Camera DMC-FH50K"), titled("Lumo DMC-FH50 Camera, Black"), "code"),
        (titled("Lumo DSC-W170 16MP Camera"), titled("Lumo DSC-W170 16.2 MP Camera"), "code"),
        (coded("C6656AN", "HP", title="HP Ink"), coded("HEWC6656AN", "HP", title="HP Ink"), "code"),
        (coded("FPTAG", title="Sony Matte Film"), titled("Sony FPTAG Anti-Glare Film"), "code"),
        (
            coded("DKV-800E", title="Sony DKV-800E Switch"),
            coded("DKV-800E", title="Sony DKV-800E Rack Mount Switch"),
            "code",
        ),
        (
            coded("KX-1200", title="Sony Cordless Phone"),
            coded("KX1200", title="Sony Phone, cordless", price=35),
            "code",
        ),
        (titled(KETTLE), titled("BRENNA Kettle Aurora, cordless (1700 ml)"), "text"),
        (
            titled("Orra Wireless Mouse Glide grey"),
            titled("Orra Glide wireless mouse", Color="Gray"),
            "text",
        ),
        (
            titled("Mühlhof Weißer Burgunder 2021 0,75 l"),
            titled("Muhlhof Weisser Burgunder 75 cl 2021"),
            "text",
        ),
        (titled("Вкусно Молоко топлёное 1 л"), titled("Молоко топленое Вкусно 1000 мл"), "text"),
        ({"barcode": EAN}, {"barcode": EAN}, "barcode"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_sure_matches_merge_in_either_order(operator, first, second, basis, order):
    for shop, row in (("a", first), ("b", second))[::order]:
        sell(operator, shop, row)
    assert same_product(operator), doubts()
    assert (Merge.objects.get().basis, doubts()) == (basis, [])


VARIANTS = [
    ("Phone 128GB", "Phone 256 GB"),
    ("Drive 1TB", "Drive 2 TB"),
    ("Shirt, size M", "Shirt, size L"),
    ("Shirt XL", "Shirt XXL"),
    ("Boots Gr. 42", "Boots Gr. 43"),
    ("Jacke schwarz", "Jacke blau"),
    ("Jacket for men", "Jacket for women"),
    ("Cola 330 ml", "Cola 6x330ml"),
    ("Soap 4 oz", "Soap 4 oz (Pack of 3)"),
    ("Calculator", "Calculator, Pack of2"),
    ("Camera 12 MP", "Camera 14 MP"),
    ("Percolator 10-Cup", "Percolator 12 cups"),
    ("UPS 750VA", "UPS 1500VA"),
    ("Batteries 4-pack", "Batteries 8 pack"),
    ("Filter 2", "Filter 2 twin pack"),
    ("Kaffee 500 g", "Kaffee 1 kg"),
    ("Rioja 2019", "Rioja 2020"),
    ('Television 55"', "Television 65-inch"),
    ("Rug 2 x 4 ft", "Rug 4 x 4 ft"),
    ("Laptop i5", "Laptop i7"),
    ("Toner", "Toner, compatible"),
    ("Toner", "Remanufactured Toner"),
    ("Camera", "Camera (Refurbished)"),
]


@pytest.mark.parametrize("shared", [{}, {"model": "KX-1200"}, {"barcode": EAN}])
def test_variants_never_merge_whatever_they_share(operator, shared):
    for number, titles in enumerate(VARIANTS):
        own = dict(shared)
        if "barcode" in own:
            own["barcode"] = (digits := f"4006381333{number:02}") + ean.calc_check_digit(digits)
        for shop, title in zip("ab", titles, strict=True):
            brand = f"Maker{ascii_lowercase[number] * 3}"
            sell(operator, shop, titled(f"{brand} Aurora {title}", sku=number, brand=brand, **own))
    assert [merge.listing.title for merge in Merge.objects.all()] == []
    if "barcode" in shared:
        assert len(doubts()) == len(VARIANTS)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (titled("Orra Nova Phone 15 128GB"), titled("Orra Nova Phone 15 Pro 128GB")),
        (titled("Brenna Daily Vitamin A 60 tablets"), titled("Brenna Daily Vitamin E 60 tablets")),
        (titled("Brenna Fizz Cola 1 l"), titled("Brenna Fizz Cola Zero 1 l")),
        (
            titled("Orra Nova Book", OS="Windows Pro"),
            titled("Orra Nova Book Pro", OS="Windows Pro"),
        ),
        (titled("Orra Nova Slate Book", Ports="2"), titled("Orra Nova Slate Book 2", Ports="2")),
        (titled("HP CE285A Black Toner"), titled("CE285A Black Toner")),
        (titled("Blue T-shirt"), titled("Blue T-shirt")),
        (
            titled("Stainless Steel Water Bottle 750ml"),
            titled("Stainless Steel Water Bottle 750ml"),
        ),
        (titled(KETTLE), titled(KETTLE, price=35)),
        (titled(KETTLE, barcode=EAN), titled(KETTLE, barcode=OTHER_EAN)),
        (titled(KETTLE, Material="Steel"), titled(KETTLE, Material="Glass")),
        (titled("Sony DSC-W170 Camera"), titled("Battery for Sony DSC-W170 Camera")),
        (titled("Sony DSC-W170 Camera"), titled("Sony DSC-W170 Camera Case")),
        (coded("DSC-W170", title="Sony Camera"), coded("DSC-W170", title="Hood for Sony DSC-W170")),
        (titled("HP CE285A Black Toner"), titled("HP CE285A Black Toner", brand="Inkwell")),
        (titled("Sony SH 350 headset", model="SH 350"), titled("Sony SH 350 IP headset")),
        (
            coded("T480", "Lenovo", title="ThinkPad T480"),
            coded("T480", "Lenovo", title="ThinkPad T480 16GB"),
        ),
        (
            coded("T480", "Lenovo", title="ThinkPad T480 laptop"),
            coded("T480", "Lenovo", title="ThinkPad T480 keyboard"),
        ),
        (coded("T480", "Lenovo"), coded("T480", "Lenovo")),
        (titled("Brenna 12-Cup Coffee Maker"), titled("Brenna 12-Cup Coffee Carafe")),
        (titled("Orra Back-UPS 750VA"), titled("Orra Smart-UPS 750VA")),
        (
            coded("R85WH1", title="Sony Cinema235 Screen, 85 diagonal"),
            titled("Sony Cinema235 Screen, 96 diagonal"),
        ),
        (
            coded("DSC-W170", title="Sony DSC-W170 Camera", price=90),
            coded("DSC-W170", title="Sony DSC-W170 Camera Case", price=30),
        ),
        (
            coded("KX-1200", title="Sony Cordless Phone"),
            coded("KX-1200", title="Sony Cordless Phone", price=60),
        ),
    ],
)
def test_things_that_only_look_alike_stay_apart(operator, first, second):
    sell(operator, "a", first)
    sell(operator, "b", second)
    assert not same_product(operator)


@pytest.mark.parametrize(
    ("rival", "merges"),
    [
        (coded("KX-1200 IP", title="Sony KX-1200 IP Network Headset"), True),
        (titled("Sony KX-1200 Office Headset, blue"), False),
    ],
)
def test_a_rival_with_a_lesser_claim_to_the_code_counts_only_as_a_variant(operator, rival, merges):
    sell(operator, "a", coded("KX-1200", title="Sony Wired Headset, red"), rival)
    sell(operator, "b", coded("KX-1200", title="Sony Monaural Wired Headset"))
    assert same_product(operator) == merges
    assert Merge.objects.count() == merges


def test_codes_numbered_by_one_scheme_are_not_even_queued(operator):
    sell(operator, "a", titled("Brenna Laminated Label Tape TZ232"))
    sell(operator, "b", titled("Brenna Laminated Label Tape TZ641", price=14))
    assert (same_product(operator), doubts()) == (False, [])


def test_each_variant_finds_its_own_among_many(operator):
    rows = [
        titled("Strydell Metro Polo Shirt", brand="Strydell", Colour=colour, Size=size)
        for colour in ("Red", "Navy", "White", "Olive")
        for size in ("S", "M", "L", "XL", "XXL")
    ]
    sell(operator, "a", *rows)
    sell(
        operator,
        "b",
        *(titled("Strydell Metro Polo Shirt, {Colour}, {Size}".format(**r)) for r in rows),
    )
    assert operator.product_ids("a") == operator.product_ids("b")
    assert len(set(operator.product_ids("a").values())) == 20


def test_two_listings_of_one_shop_are_not_merged_by_text(operator):
    sell(operator, "a", titled(KETTLE), titled(KETTLE))
    sell(operator, "b", titled(KETTLE))
    assert (Merge.objects.count(), doubts()) == (0, ["Another listing fits as well"])


def test_a_row_cannot_bridge_two_products(operator):
    sell(operator, "a", titled("Sony Steel Kettle", barcode=EAN))
    sell(operator, "b", coded("KX-1200", title="Sony Steel Toaster"))
    sell(operator, "c", coded("KX-1200", title="Sony Steel", barcode=EAN))
    assert same_product(operator, "a", "c")
    assert not same_product(operator)
    assert "among the listings that would meet" in doubts()[0]


def test_a_newcomer_cannot_push_two_shops_apart(operator):
    sell(operator, "a", {"barcode": OTHER_EAN})
    sell(operator, "b", {"barcode": EAN})
    sell(operator, "c", {"barcode": EAN, "Colour": "Red"})
    for title in ("Blue thing", "Blue article"):
        sell(operator, "a", titled(title, barcode=EAN))
        sell(operator, "d", {"barcode": EAN})
        assert same_product(operator, "b", "c")
        assert not same_product(operator)


@pytest.mark.parametrize("edit", [KETTLE.replace("1.7", "1.2"), "Brenna Toaster", f"{KETTLE} lid"])
def test_an_edit_that_makes_another_thing_parts_it_and_leaves_the_page(operator, search, edit):
    for shop in "ab":
        sell(operator, shop, titled(KETTLE))
    page = operator.product_ids("b")
    sell(operator, "a", titled(edit))
    assert operator.product_ids("a") != page == operator.product_ids("b")
    assert sorted(search("brenna")) == sorted([KETTLE, edit])


def shopify(*sizes):
    barcodes = {"S": EAN, "M": OTHER_EAN, "L": "036000291452"}
    header = (
        "Handle,Title,Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Barcode"
    )
    rows = (f"polo,Metro Polo,Strydell,Size,{size},{size},20,{barcodes[size]}" for size in sizes)
    return "\n".join((header, *rows))


def test_listings_with_variants_share_a_page_by_any_one_barcode(operator):
    operator.catalog("a", shopify("S", "M"))
    operator.catalog("b", shopify("M", "L"))
    assert operator.product_ids("a")["S"] == operator.product_ids("b")["L"]


def test_a_listing_with_variants_does_not_unite_the_pages_of_single_sizes(operator):
    sell(
        operator,
        "a",
        titled("Metro Polo S", barcode=EAN),
        titled("Metro Polo M", barcode=OTHER_EAN),
    )
    operator.catalog("b", shopify("S", "M"))
    assert (Merge.objects.count(), len(doubts())) == (0, 2)


def test_a_listing_that_is_not_public_waits_until_it_is(operator, client, sign_in):
    sell(operator, "a", titled(KETTLE), titled("Brenna Fizz Cola 1 l"))
    sell(operator, "b", {})
    sign_in(admin=True)
    client.post("/dashboard/shops/b/status/", {"status": "suspended", "reason": "Fakes"})
    sell(operator, "b", titled(KETTLE), titled("Brenna Fizz Cola Zero 1 l"))
    work()
    assert (same_product(operator), doubts()) == (False, [])
    client.post("/dashboard/shops/b/status/", {"status": "approved"})
    work()
    assert (same_product(operator), len(doubts())) == (True, 1)
    client.post("/dashboard/shops/b/status/", {"status": "suspended", "reason": "Fakes"})
    assert (same_product(operator), doubts()) == (False, [])


def test_the_tick_matches_what_a_killed_import_left(operator, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    sell(operator, "a", titled(KETTLE))
    with monkeypatch.context() as patch, contextlib.suppress(BaseException):
        patch.setattr(by_text, "settle", killed)
        sell(operator, "b", titled(KETTLE))
    assert not same_product(operator)
    PendingBatch.objects.update(time=timezone.now() - timedelta(minutes=2))
    queue_leftovers()
    work()
    assert same_product(operator)
    assert not PendingBatch.objects.exists()


def test_keys_are_built_only_with_a_second_shop_and_only_where_listings_changed(operator):
    sell(operator, "a", titled(KETTLE))
    assert not KeyBlock.objects.exists()
    first = Listing.objects.get()
    Listing.objects.create(id=first.id + 5000, shop=Shop.objects.get(), key="far", is_draft=True)
    sell(operator, "b", {})
    built = set(KeyBlock.objects.values_list("id", flat=True))
    sell(operator, "b", titled(KETTLE))
    assert same_product(operator)
    assert len(built - set(KeyBlock.objects.values_list("id", flat=True))) == 1 < len(built)


def test_pages_load_no_scientific_library():
    code = "import django, sys; django.setup(); import marketplace.urls; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=settings.ROOT, capture_output=True, text=True, check=True
    )
    assert {"scipy", "pandas", "sklearn"}.isdisjoint(loaded.stdout.split())


PIECES = [
    *"0123456789 .,/-x'\"+½é水٣",
    "gb",
    " ml",
    " pack",
    " for ",
    "red",
    "size ",
    "KX",
    "9" * 400,
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS, TEXTS), min_size=2, max_size=2))
def test_any_text_is_read_agrees_with_itself_and_compares_alike_both_ways(texts):
    one, other = (
        Profile(id_, id_, title, brand, model, {"Size": value, "Pack": value})
        for id_, (title, brand, model, value) in enumerate(texts)
    )
    assert contradictions(one, one) == []
    assert contradictions(one, other) == contradictions(other, one)
    assert could_be_one(one, other) == could_be_one(other, one)


@given(st.from_regex(r"[1-9]0[0-9]{10,12}|[1-9]0[0-9]{6}", fullmatch=True))
def test_check_digits_are_those_of_the_standard(digits):
    assert bool(gtin(digits)) == ean.is_valid(digits)
    assert gtin(digits[:-1] + ean.calc_check_digit(digits[:-1]))
