"""The frame of every page, the home page, the departments, the directory and the ranking page."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from core.store import describe_store
from shops.models import Shop
from storefront.departments import menu
from tests.queries import counted_queries

MUG = {"sku": 1, "title": "Mug", "price": 5, "category": "Kitchen > Mugs"}


def shop_names(page):
    return re.findall(r'<a href="/shops/[^"]+/"><bdi>([^<]+)', page.text)


def open_shop(operator, slug, **fields):
    operator.catalog(slug, [MUG])
    Shop.objects.filter(slug=slug).update(**fields)


def test_the_directory_lists_selling_shops_and_one_review_does_not_win(operator, client):
    open_shop(operator, "lucky", rating_count=1, rating_sum=5)
    open_shop(operator, "proven", rating_count=100, rating_sum=460, return_days=45)
    open_shop(operator, "awful", rating_count=30, rating_sum=45)
    open_shop(operator, "away", is_away=True)
    open_shop(operator, "barred", status="suspended")
    operator.catalog("bare", [{**MUG, "price": ""}])
    page = client.get("/shops/")
    assert shop_names(page) == ["Proven", "Lucky", "Awful"]
    assert shop_names(client.get("/")) == ["Proven", "Lucky"]
    assert "★ 4.6" in page.text
    assert re.findall(r"Returns within (\d+) days", page.text) == ["45"]
    assert shop_names(client.get("/shops/?sort=name")) == ["Awful", "Lucky", "Proven"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("pantry COPPER", ["The Copper Pantry"]),
        ("лавка", ["Книжная Лавка"]),
        ("(c++", ["Books (C++)"]),
        (".*", []),
        ("\\", []),
        ("<b>\0" * 500, []),
    ],
)
def test_a_shop_is_found_by_any_words_of_its_name(operator, client, typed, found):
    for slug, name in (("a", "The Copper Pantry"), ("b", "Книжная Лавка"), ("c", "Books (C++)")):
        open_shop(operator, slug, name=name)
    page = client.get("/shops/", {"name": typed})
    assert shop_names(page) == found
    assert ("No shop has that name" in page.text) == (not found)
    assert 'content="noindex"' in page.text


def test_the_directory_shows_each_shop_once_at_a_fixed_cost(operator, client, monkeypatch):
    monkeypatch.setattr("storefront.front.views._PAGE_SIZE", 3)
    for number in range(7):
        open_shop(operator, f"shop-{number}")
    pages = [client.get(f"/shops/?page={number}") for number in (1, 2, 3)]
    assert [name for page in pages for name in shop_names(page)] == [f"Shop {n}" for n in range(7)]
    assert '<link rel="canonical" href="http://testserver/shops/?page=2">' in pages[1].text
    with counted_queries() as queries:
        client.get("/shops/")
    assert len(queries) == 3


@pytest.mark.parametrize("page", ["2", "0", "-1", "²", "%00", "9" * 5000])
def test_a_page_that_is_not_there_is_not_found(fresh_process, client, page):
    for path in ("/shops/", "/departments/"):
        assert client.get(path).status_code == 200
        assert client.get(f"{path}?page={page}").status_code == 404


def test_departments_that_the_menu_cannot_hold_are_on_their_own_page(operator, client):
    paths = [f"Aisle {n:02}" for n in range(30)] + [f"Big > Shelf {n}" for n in range(10)]
    operator.catalog("a", [{**MUG, "sku": path, "category": path} for path in paths])
    assert "Aisle 29" not in client.get("/ranking/").text
    first, second = client.get("/departments/").text, client.get("/departments/?page=2").text
    assert "2 more categories" in first
    link = re.search(r'href="([^"]+)"><bdi>Aisle 29', second)[1]
    assert "Mug" in client.get(link).text


def test_the_header_follows_the_stores_name_and_departments(operator, client):
    client.get("/ranking/")
    describe_store(name="Corner & Co", notice="")
    operator.catalog("a", [MUG])
    menu.forget()
    header = client.get("/ranking/").text.partition("</header>")[0]
    assert "<bdi>Corner &amp; Co</bdi>" in header
    assert ">Kitchen</a>" in header
    with counted_queries() as queries:
        client.get("/ranking/")
    assert not queries


def test_the_account_menu_is_each_persons_own(client, sign_in):
    assert "/accounts/login/?next=%2Fshops%2F%3Fsort%3Dname" in client.get("/shops/?sort=name").text
    admin = sign_in(admin=True)
    assert 'href="/dashboard/"' in client.get("/").text
    shopper = sign_in()
    page = client.get("/").text
    assert shopper.email in page
    assert admin.email not in page
    assert 'href="/dashboard/"' not in page


def test_home_shows_what_was_just_viewed_newest_first(operator, client):
    operator.catalog("a", [{**MUG, "sku": n, "title": f"Mug {n}"} for n in range(3)])
    ids = operator.product_ids("a")
    assert "Recently viewed" not in client.get("/").text
    for sku in ("2", "0"):
        client.get(f"/products/{ids[sku]}/", follow=True)
    viewed = client.get("/").text.partition("Recently viewed")[2].partition("</section>")[0]
    assert re.findall(r'href="/products/(\d+)/', viewed) == [str(ids["0"]), str(ids["2"])]


def test_the_ranking_page_tells_the_truth_about_the_cookie(operator, client):
    operator.catalog("a", [MUG])
    client.get(f"/products/{operator.product_ids('a')['1']}/", follow=True)
    page = client.get("/ranking/").text
    assert f"kept for {client.cookies['recent']['max-age'] // 86_400} days after" in page
    assert 'id="best-offer"' in page


def test_the_appearance_is_kept_and_leads_back_only_into_the_store(fresh_process, client):
    assert client.post("/theme/", {"theme": "dark", "next": "/shops/?a=1"}).url == "/shops/?a=1"
    assert 'data-theme="dark"' in client.get("/").text
    for elsewhere in ("https://shop.invalid/", "//shop.invalid", "/\\shop.invalid", "shops", ""):
        assert client.post("/theme/", {"theme": "pink", "next": elsewhere}).url == "/"
    assert 'data-theme="dark"' in client.get("/").text
    client.cookies["theme"] = "pink"
    assert 'data-theme="system"' in client.get("/").text


def test_the_footer_offers_each_language_under_its_own_name(fresh_process, client, settings):
    settings.LANGUAGES = [("en", "English"), ("ar", "العربية")]
    assert re.search(r'name="language" value="ar"[^>]*>العربية<', client.get("/").text)
    client.post("/language/", {"language": "ar"})
    assert '<html lang="ar" dir="rtl"' in client.get("/").text


def test_each_error_page_says_what_happened(client, sign_in, monkeypatch, settings):
    sign_in()
    monkeypatch.setattr("storefront.front.views.selling_shops", None)
    too_long = str(settings.MAX_UPLOAD_BYTES + 1)
    for answer, status, words in (
        (client.get("/dashboard/"), 403, "You cannot open this page"),
        (Client(enforce_csrf_checks=True).post("/theme/"), 403, "That form has expired"),
        (client.get("/missing/"), 404, "This page does not exist"),
        (client.post("/seller/", CONTENT_LENGTH=too_long), 413, "That file is too large"),
        (Client(raise_request_exception=False).get("/shops/"), 500, "went wrong on our side"),
    ):
        assert answer.status_code == status
        assert words in answer.text
        assert "Back to the store" in answer.text


@pytest.mark.parametrize("asked", ["//elsewhere.example/", "/\\elsewhere.example", "/a\nb", "x"])
def test_no_form_leads_out_of_the_store(operator, client, asked):
    forms = {"/theme/": "/", reverse("deliver_to"): "/", "/shortlists/": "/wishlist/"}
    for path, otherwise in forms.items():
        assert client.post(path, {"next": asked, "country": "US"})["Location"] == otherwise


def test_cookies_are_secure_behind_the_proxy(operator, client, settings):
    settings.ALLOWED_HOSTS = ["shop.example", "localhost"]
    settings.CSRF_TRUSTED_ORIGINS = ["https://shop.example"]
    operator.catalog("a", "sku,title,price\n1,Kettle,5\n")
    id_ = operator.product_ids("a")["1"]
    for host in settings.ALLOWED_HOSTS:
        browser = Client(headers={"host": host})
        browser.get(f"/products/{id_}/")
        browser.post(reverse("deliver_to"), {"country": "US"})
        browser.post("/shortlists/", {"save": id_})
        browser.post("/shortlists/", {"pick": id_})
        ours = [each for name, each in browser.cookies.items() if name != "csrftoken"]
        assert [bool(each["secure"]) for each in ours] == [host == "shop.example"] * 4


def test_a_store_that_nobody_has_browsed_calls_nothing_popular(operator, client):
    operator.catalog("a", "sku,title,price\n1,Kettle,5\n")
    page = client.get("/").text
    assert "From our shops" in page
    assert "Popular now" not in page
