import pytest
from django.core.cache import cache

from runs.schedule import tick
from tests.reviewers import Person, decide, product, public, ratings

HEADER = "sku,title,price,barcode,description\n"
BARCODE = "4006381333931"


def replace_catalog(operator, row):
    operator.catalog("a", f"{HEADER}{row}\n", "--unlist-missing", "--confirm")


def an_hour_later():
    cache.clear()
    tick()


@pytest.mark.parametrize(
    ("old", "new", "moves"),
    [
        ("a/k", f"Kettle of the year,20,{BARCODE},", True),
        ("a/m", "Mug,5,,", True),
        ("a/m", "Mug,5,,With a fox on it", False),
        ("a/k", f"Garden hose,20,{BARCODE},", False),
        ("a/k", f"Kettle 3 pack,50,{BARCODE},", False),
        ("a/k", "Kettle,20,5901234123457,", False),
    ],
)
def test_a_new_sku_for_the_same_thing_sheds_no_reviews(kettle, operator, old, new, moves):
    ann = Person()
    ann.receive(old)
    ann.review(old, 1, "Leaks")
    replace_catalog(operator, f"new,{new}")
    an_hour_later()
    assert [each["is_verified_purchase"] for each in public("a/new")] == [True] * moves
    assert ratings("a/new") == ((1, 1) if moves else (0, 0))


def test_an_order_links_to_no_page_that_has_gone(kettle, operator):
    ann = Person()
    order, mug = ann.receive("a/m").path, product("a/m")
    links = f"/products/{mug}/", f"/reviews/{mug}/write/"
    assert all(link in ann.browser().get(order).text for link in links)
    replace_catalog(operator, "x,Teapot,9,,")
    page = ann.browser().get(order).text
    assert "Mug" in page
    assert not any(link in page for link in links)


def test_reviews_that_move_keep_their_status_and_count_once_each(kettle, operator):
    rude, early, late = Person(), Person(), Person()
    decide("remove", rude.review("a/k", 1))
    for each in (early, late):
        each.review("a/k", 1)
    replace_catalog(operator, "x,Teapot,9,,")
    assert early.review("b/k", 4)["shop"] == "b"
    replace_catalog(operator, f"new,Kettle,20,{BARCODE},")
    late.receive("a/new")
    assert late.review("b/k", 5)["shop"] == "a"
    an_hour_later()
    assert product("a/new") == product("b/k")
    assert (ratings("b/k"), early.statuses()) == ((2, 9), ["published", "replaced"])
    assert rude.put("b/k").status_code == 409
