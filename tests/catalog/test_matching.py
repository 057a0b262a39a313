import threading

import pytest
from django.db import connection

from catalog.models import Product
from tests.catalog.selling import EAN, OTHER_EAN, coded, same_product, sell
from tests.conftest import Operator


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"barcode": EAN}, {"barcode": f"'0{EAN}"}),
        ({"barcode": "036000291452"}, {"barcode": "36000291452"}),
        (coded("PS-LX350H"), coded("pslx350h", "SONY")),
        (coded("DSC-H10"), coded("DSCH10")),
        (coded("SH 350"), coded("SH-350")),
        (coded("DSC-W170", barcode=EAN), coded("Dsc-W170")),
        (coded("KX-1200", Colour="Gray", RAM="8GB"), coded("KX-1200", color="grey", ram="8 GB")),
    ],
)
def test_the_same_product_in_two_shops_is_one_page(operator, first, second):
    sell(operator, "a", first)
    sell(operator, "b", second)
    assert same_product(operator)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *(
            (coded(family), coded(family))
            for family in (
                *("Ideapad", "Inspiron 15", "Latitude 5420", "ThinkPad X1", "Galaxy S21"),
                *("XPS 13", "iPhone13", "PAVILION 14", "Nitro5", "NITRO5", "2024", "N/A", "128GB"),
            )
        ),
        *(
            (coded(spec), coded(spec))
            for spec in ("RTX 4070", "i7-1165G7", "1080p", "8GB/256GB", "2023-2024", "IPHONE15PRO")
        ),
        *(
            (coded("KX-1200", **one), coded("KX-1200", **other))
            for one, other in (
                ({"Storage (GB)": "256"}, {"storage_gb": "1024"}),
                ({"Storage": "256GB"}, {"Capacity": "1TB"}),
                ({"Capacity": "1.5 L"}, {"Capacity": "15 L"}),
                ({"ScreenSize": "55"}, {"Screen size": "65"}),
                ({"Pack quantity": "1"}, {"Pack quantity": "12"}),
                ({"title": "T480 8GB 256GB"}, {"title": "T480 16 GB 256 GB"}),
            )
        ),
        (
            {"barcode": "123456789012", "title": "Dog food"},
            {"barcode": "123456789012", "title": "Laptop"},
        ),
        (
            {"barcode": EAN, "brand": "Purina", "title": "Dog food"},
            {"barcode": EAN, "brand": "Dell", "title": "Laptop"},
        ),
        (coded("KX-1200"), coded("KX-1200", "Bose")),
        (coded("KX-1200", "", title="Kettle"), coded("KX-1200", "", title="Toaster")),
        (coded("KX-1200", "Generic"), coded("KX-1200", "Generic")),
        (coded("KX-1200"), coded("KX-1200+")),
        (coded("KX-1200", Colour="Red"), coded("KX-1200", Color="Blue")),
        (coded("KX-1200", barcode=EAN), coded("KX-1200", barcode=OTHER_EAN)),
        *(
            ({"barcode": bad}, {"barcode": bad})
            for bad in ("4006381333932", "0" * 13, "4.00638E+12")
        ),
        ({"barcode": "2000000000015"}, {"barcode": "2000000000015"}),
    ],
)
def test_things_that_may_differ_stay_apart(operator, first, second):
    sell(operator, "a", first)
    sell(operator, "b", second)
    assert not same_product(operator)


@pytest.mark.parametrize("uses", [2, 12])
@pytest.mark.parametrize("mark", [coded("A6-9225"), {"barcode": EAN}])
def test_a_code_that_one_shop_puts_on_different_things_stops_counting_there(operator, mark, uses):
    for shop in "abc":
        sell(operator, shop, mark)
    assert same_product(operator, "a", "c")
    sell(operator, "c", *[mark] * uses)
    assert not same_product(operator, "a", "c")
    assert same_product(operator, "a", "b")
    assert len(set(operator.product_ids("c").values())) == uses


def test_a_corrected_barcode_undoes_the_merge_and_takes_its_reviews_along(operator, client):
    sell(operator, "a", {"barcode": EAN})
    sell(operator, "b", {"barcode": EAN})
    operator.load("reviews", "shop,sku,rating\na,0,5\nb,0,1\n")
    operator.catalog("b", f"sku,barcode\n0,{OTHER_EAN}\n")
    pages = [client.get(f"/api/v1/products/{operator.product_ids(s)['0']}/").json() for s in "ab"]
    assert [(page["shop_count"], page["rating"]) for page in pages] == [(1, 5), (1, 1)]


@pytest.mark.parametrize("rivals", ["b", "bcd"])
def test_a_merge_and_its_undo_leave_every_address_as_it_was(operator, search, rivals):
    sell(operator, "a", {"barcode": OTHER_EAN, "title": "Kettle"})
    for shop in rivals:
        sell(operator, shop, {"barcode": EAN, "title": "Toaster"})
    before = [operator.product_ids(shop) for shop in "ab"]
    operator.catalog("a", f"sku,barcode\n0,{EAN}\n")
    assert same_product(operator)
    if len(rivals) > 1:
        assert (operator.product_ids("b"), search("kettle")) == (before[1], ["Toaster"])
    operator.catalog("a", f"sku,barcode\n0,{OTHER_EAN}\n")
    assert [operator.product_ids(shop) for shop in "ab"] == before
    assert (search("kettle"), search("toaster")) == (["Kettle"], ["Toaster"])
    assert not Product.objects.exclude(merged_into=None).exclude(title="").exists()


def test_a_listing_that_could_be_either_colour_joins_neither(operator):
    sell(operator, "a", coded("KX-1200"))
    sell(operator, "b", coded("KX-1200", Colour="Red"))
    assert same_product(operator)
    sell(operator, "c", coded("KX-1200", Colour="Blue"))
    assert len({operator.product_ids(shop)["0"] for shop in "abc"}) == 3


def test_the_address_of_a_merged_product_leads_to_the_shared_page(operator, client, search):
    sell(operator, "a", {"barcode": EAN})
    sell(operator, "b", {})
    old = operator.product_ids("b")["0"]
    assert len(search("thing")) == 2
    operator.catalog("b", f"sku,barcode\n0,{EAN}\n")
    assert "2 offers" in client.get(f"/products/{old}/", follow=True).text
    assert search("thing") == ["Thing 0 of a"]


def test_a_newcomer_does_not_reword_a_shared_page_but_is_found_by_its_words(operator, search):
    sell(operator, "a", {"barcode": EAN, "title": "Steel kettle"})
    sell(operator, "b", {"barcode": EAN, "title": "BUY MY BOILER", "price": 1})
    assert search("boiler") == ["Steel kettle"]


def test_shops_importing_at_the_same_moment_still_match(committing_operator, tmp_path):
    rows = [coded(f"KX-{1000 + n}") for n in range(60)]
    sell(committing_operator, "first", {})
    start = threading.Barrier(3)

    def upload(shop):
        (tmp_path / shop).mkdir()
        start.wait()
        sell(Operator(tmp_path / shop), shop, *rows)
        connection.close()

    threads = [threading.Thread(target=upload, args=[shop]) for shop in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    a, b, c = map(committing_operator.product_ids, "abc")
    assert a == b == c
    assert len(set(a.values())) == 60
