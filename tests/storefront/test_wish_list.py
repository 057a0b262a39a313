import re

import pytest
from django.test import Client

from accounts.models import User
from catalog.matching.decisions import undo_merge
from catalog.models import Listing
from shops.models import Shop
from shops.registration import set_status
from storefront.saved.wishes import MOST_WISHES
from tests.queries import counted_queries
from tests.storefront.shortlist_buttons import offered, plain, press

EAN = "4006381333931"
PASSWORD = "a long pass phrase"
MUGS = "/search/?q=mug"


def stock(operator, count=3):
    operator.catalog("a", [{"sku": n, "title": f"Mug {n}", "price": 10} for n in range(count)])
    ids = operator.product_ids("a")
    return [ids[str(n)] for n in range(count)]


def listed(client):
    return offered(client.get("/wishlist/"), "unsave")


def header_count(page):
    link = re.search(r'<a class="wish-link".*?</a>', page.text)[0]
    return int(plain(link).removeprefix("Wish list") or 0)


def log_in(client, email):
    User.objects.filter(email=email).exists() or User.objects.create_user(email, PASSWORD)
    answer = client.post("/accounts/login/", {"login": email, "password": PASSWORD})
    assert answer.status_code == 302
    return client


@pytest.fixture(params=["guest", "signed in"])
def shopper(request, client, sign_in):
    if request.param == "signed in":
        sign_in()
    client.handler.enforce_csrf_checks = True
    return client


def test_saving_from_a_card_returns_to_it_and_marks_it(operator, shopper):
    first, second, _ = stock(operator)
    answer = press(shopper, MUGS, "save", second)
    assert (answer.status_code, answer.url) == (303, f"{MUGS}#card-{second}")
    page = shopper.get(MUGS)
    assert f'id="card-{second}"' in page.text
    assert (offered(page, "unsave"), header_count(page)) == ({second}, 1)
    assert offered(shopper.get("/"), "unsave") == listed(shopper) == {second}

    press(shopper, MUGS, "save", first)
    assert re.findall(r">(Mug \d)</a>", shopper.get("/wishlist/").text) == ["Mug 0", "Mug 1"]
    press(shopper, "/wishlist/", "unsave", second)
    press(shopper, MUGS, "unsave", first)
    page = shopper.get("/wishlist/")
    assert "Your wish list is empty" in page.text
    assert header_count(page) == 0


def test_the_product_page_saves_and_picks_its_own_product(operator, shopper):
    mug, *_ = stock(operator)
    path = f"/products/{mug}/"
    for action in ("save", "pick"):
        assert press(shopper, path, action, mug).url == f"{path}#card-{mug}"
        assert offered(shopper.get(path), f"un{action}") == {mug}


def test_a_product_saved_while_nobody_offers_it_says_when_it_is_back(operator, client):
    mug, *_ = stock(operator)
    operator.catalog("a", [{"sku": 0, "price": 0}])
    press(client, f"/products/{mug}/", "save", mug)
    assert "No longer for sale" in client.get("/wishlist/").text
    operator.catalog("a", [{"sku": 0, "price": 9}])
    assert "Back on sale" in client.get("/wishlist/").text


def test_saving_twice_keeps_one_wish_and_its_first_price(operator, client):
    mug, *_ = stock(operator)
    for price in (8, 7):
        client.post("/shortlists/", {"save": mug})
        operator.catalog("a", [{"sku": 0, "price": price}])
    page = client.get("/wishlist/")
    assert header_count(page) == 1
    assert "Down $3.00 since" in page.text


def test_the_list_says_how_each_price_has_moved(operator, shopper):
    for mug in stock(operator):
        press(shopper, MUGS, "save", mug)
    operator.catalog("a", [{"sku": 0, "price": "7.50"}, {"sku": 1, "price": 11}])
    notes = re.findall(r'class="note[^>]*>(.+?) (?:since|as on)', shopper.get("/wishlist/").text)
    assert notes == ["Same price", "Up $1.00", "Down $2.50"]


def test_what_is_no_longer_for_sale_stays_on_the_list_and_says_so(operator, shopper):
    mug, *_ = stock(operator)
    shop = Shop.objects.get()
    press(shopper, MUGS, "save", mug)
    operator.catalog("a", [{"sku": 0, "price": 0}])
    assert re.search(
        "No longer for sale.*Mug 0.*at \\$10.00", plain(shopper.get("/wishlist/").text)
    )

    operator.catalog("a", [{"sku": 0, "price": 9}])
    set_status(shop, Shop.Status.SUSPENDED, "Fakes")
    page = shopper.get("/wishlist/").text
    assert "has been withdrawn" in page
    assert "Mug 0" not in page
    set_status(shop, Shop.Status.APPROVED)
    assert "Down $1.00" in shopper.get("/wishlist/").text

    set_status(shop, Shop.Status.SUSPENDED, "Fakes")
    press(shopper, "/wishlist/", "unsave", mug)
    assert not listed(shopper)


def two_shops_mugs(operator):
    operator.catalog("a", [{"sku": 1, "title": "Mug", "price": 10, "barcode": EAN}])
    operator.catalog("b", [{"sku": 1, "title": "Beaker mug", "price": 12}])
    return operator.product_ids("a")["1"], operator.product_ids("b")["1"]


def merge(operator):
    operator.catalog("b", [{"sku": 1, "barcode": EAN}])
    assert operator.product_ids("a") == operator.product_ids("b")


def test_a_wish_follows_a_merge_and_its_undoing(operator, shopper):
    staying, moving = two_shops_mugs(operator)
    press(shopper, MUGS, "save", moving)
    merge(operator)
    assert listed(shopper) == offered(shopper.get(MUGS), "unsave") == {staying}
    assert offered(shopper.get(f"/products/{staying}/"), "unsave") == {staying}
    undo_merge(Listing.objects.get(shop__slug="b").id, User.objects.create_user("o@x.org", None))
    assert listed(shopper) == offered(shopper.get(MUGS), "unsave") == {moving}


def test_two_wishes_that_merge_show_and_go_as_one(operator, shopper):
    staying, moving = two_shops_mugs(operator)
    for each in (staying, moving):
        press(shopper, MUGS, "save", each)
    merge(operator)
    page = shopper.get("/wishlist/")
    assert (page.text.count('class="card"'), header_count(page)) == (1, 1)
    press(shopper, MUGS, "unsave", staying)
    assert not listed(shopper)


def test_a_wish_outlives_the_shop_that_first_listed_the_product(operator, shopper):
    product, _ = two_shops_mugs(operator)
    merge(operator)
    press(shopper, MUGS, "save", product)
    set_status(Shop.objects.get(slug="a"), Shop.Status.SUSPENDED, "Fakes")
    assert listed(shopper) == offered(shopper.get(MUGS), "unsave") == {product}
    assert "Up $2.00" in shopper.get("/wishlist/").text


def test_signing_in_takes_over_a_guests_list_and_leaves_nothing_in_the_browser(operator, client):
    first, second, third = stock(operator)
    phone = log_in(Client(), "ann@example.com")
    for each in (first, second):
        press(phone, MUGS, "save", each)
    for each in (second, third):
        press(client, MUGS, "save", each)
    press(client, MUGS, "pick", first)
    log_in(client, "ann@example.com")
    assert listed(client) == listed(phone) == {first, second, third}
    assert offered(client.get(MUGS), "unpick") == {first}

    client.post("/accounts/logout/")
    assert not listed(client)
    assert not offered(client.get(MUGS), "unpick")
    assert not listed(log_in(client, "bob@example.com"))


def test_signing_up_takes_over_a_guests_list(operator, client):
    mug, *_ = stock(operator)
    press(client, MUGS, "save", mug)
    client.post("/accounts/signup/", {"email": "ann@example.com", "password1": PASSWORD})
    assert listed(log_in(Client(), "ann@example.com")) == {mug}


def test_a_full_list_refuses_more_and_still_fits_a_cookie(operator, client):
    rows = [{"sku": n, "title": f"Mug {n}", "price": 999_999_999} for n in range(MOST_WISHES + 1)]
    operator.catalog("a", rows)
    *fitting, extra = operator.product_ids("a").values()
    for each in fitting:
        client.post("/shortlists/", {"save": each})
    page = client.post("/shortlists/", {"save": extra}, follow=True)
    assert f"its limit is {MOST_WISHES}" in page.text
    assert listed(client) == set(fitting)
    longer_ids = MOST_WISHES * 2 * 4  # room for ids in the billions
    assert len(client.cookies["wishes"].OutputString()) + longer_ids < 4096

    log_in(Client(), "ann@example.com").post("/shortlists/", {"save": extra})
    page = log_in(client, "ann@example.com").get("/wishlist/")
    assert "Products left out of it: 1" in page.text
    assert offered(page, "unsave") == {extra, *fitting[1:]}


def test_the_script_gets_the_outcome_and_the_new_links(operator, client):
    mug, *_ = stock(operator)
    answer = press(client, MUGS, "save", mug, headers={"Accept": "application/json"}).json()
    assert (answer["done"], plain(answer["links"])) == (True, "Wish list 1")
    assert listed(client) == {mug}


def test_saved_products_cost_other_pages_no_query(operator, shopper):
    def queries(path):
        shopper.get(path)
        with counted_queries() as captured:
            shopper.get(path)
        return len(captured)

    mugs = stock(operator, 20)
    paths = ("/", MUGS, f"/products/{mugs[0]}/")
    shopper.get(paths[-1])
    before = [queries(path) for path in paths]
    for mug in mugs:
        press(shopper, MUGS, "save", mug)
    press(shopper, MUGS, "pick", mugs[0])
    assert [queries(path) for path in paths] == before
    set_status(Shop.objects.get(), Shop.Status.SUSPENDED, "Fakes")
    assert queries("/wishlist/") <= 8


@pytest.mark.parametrize(
    "address",
    [
        *("https://elsewhere.invalid/", "//elsewhere.invalid", "/\\elsewhere.invalid", "home"),
        *("javascript:alert(1)", "/a\r\nb", "/\t/elsewhere.invalid", "/\0", "/" + "a" * 20_000),
    ],
    ids=lambda address: ascii(address[:30]),
)
def test_the_way_back_never_leaves_the_store(operator, client, address):
    mug, *_ = stock(operator)
    assert client.post("/shortlists/", {"save": mug, "next": address}).url.startswith("/wishlist/")


@pytest.mark.parametrize("action", ["save", "pick"])
@pytest.mark.parametrize("value", ["", "0", "-1", "77", "9" * 30, "١", "1\0", "mug"])
def test_a_product_that_does_not_exist_gets_a_message(operator, client, action, value):
    stock(operator)
    page = client.post("/shortlists/", {action: value}, follow=True)
    assert 'class="alert warning"' in page.text
    assert not {"wishes", "compare"} & client.cookies.keys()


def test_a_change_needs_a_post_with_its_token(operator):
    mug, *_ = stock(operator)
    client = Client(enforce_csrf_checks=True)
    assert client.get("/shortlists/", {"save": mug}).status_code == 405
    assert client.post("/shortlists/", {"save": mug}).status_code == 403
    assert client.get(MUGS).text.count('name="csrfmiddlewaretoken"') < 3  # not one a card


def test_damaged_cookies_count_as_empty(operator, client):
    stock(operator)
    client.cookies.load({"wishes": "1.1.1.1:forged", "compare": "x." + "9" * 5000})
    page = client.get(MUGS)
    assert not offered(page, "unsave") | offered(page, "unpick")
