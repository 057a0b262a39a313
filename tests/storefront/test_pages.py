import re

import pytest

from core.store import describe_store
from tests.queries import counted_queries

EAN = "4006381333931"


def mugs(count):
    return [
        {"sku": n, "title": f"Mug {n}", "price": 5 + n % 3, "category": f"Kitchen > Shelf {n % 4}"}
        for n in range(count)
    ]


def shown_ids(page):
    listed = page.text.partition('class="recommended"')[0]
    return [int(id_) for id_ in re.findall(r'<a href="/products/(\d+)/', listed)]


def kitchen(client):
    categories = client.get("/api/v1/categories/").json()["results"]
    return next(each["id"] for each in categories if each["parent_id"] is None)


def test_the_product_page_lists_every_shops_offer_with_the_best_first(operator, client):
    for shop, price, stock in (("dear", 30, 5), ("gone", 10, 0), ("fair", 20, "")):
        row = {"sku": 1, "title": f"Kettle at {shop}", "price": price, "cost": "777.77"}
        operator.catalog(shop, [{**row, "stock": stock, "barcode": EAN}])
    product_id = operator.product_ids("dear")["1"]
    answer, page = (
        client.get(f"/api/v1/products/{product_id}/"),
        client.get(f"/products/{product_id}/"),
    )
    product = answer.json()
    assert (product["price"], product["shop_count"]) == ("20.00", 3)
    assert [(each["shop"], each["in_stock"]) for each in product["offers"]] == [
        ("fair", True),
        ("dear", True),
        ("gone", False),
    ]
    assert re.findall(r'"price">([^<]+)', page.text) == ["$20.00", "$30.00", "$10.00"]
    assert "777.77" not in page.text + answer.text


def test_a_shops_page_shows_its_own_prices_and_an_empty_shop_is_not_recommended(operator, client):
    for shop, price in (("cheap", 10), ("dear", 30), ("empty", "")):
        operator.catalog(shop, [{"sku": 1, "title": "Kettle", "barcode": EAN, "price": price}])
    page = client.get("/shops/dear/").text
    assert "$30.00" in page
    assert not [each for each in ("$10.00", "Cheap", "below other shops") if each in page]
    shops = client.get("/api/v1/recommendations/shops/").json()["results"]
    assert [shop["slug"] for shop in shops] == ["cheap", "dear"]


def test_pages_and_the_api_show_the_same_lists(operator, client):
    operator.catalog("a", mugs(30))
    first, category = operator.product_ids("a")["0"], kitchen(client)
    for page, api in (
        ("/", "recommendations/?limit=12"),
        ("/for-you/", "recommendations/?limit=24"),
        ("/search/?q=mug", "search/?q=mug&limit=24"),
        (f"/categories/{category}/?page=2", f"categories/{category}/products/?offset=24"),
        (f"/products/{first}/", f"products/{first}/similar/?limit=12"),
    ):
        expected = [each["id"] for each in client.get(f"/api/v1/{api}").json()["results"]]
        assert shown_ids(client.get(page)) == expected != []


def test_paging_shows_each_product_once(operator, client):
    operator.catalog("a", mugs(60))
    for path in ("/search/?q=mug&", "/shops/a/?"):
        ids = [id_ for n in (1, 2, 3, 4) for id_ in shown_ids(client.get(f"{path}page={n}"))]
        assert sorted(ids) == sorted(operator.product_ids("a").values())


def test_a_pages_queries_do_not_grow_with_its_products(operator, client, sign_in, monkeypatch):
    def queries():
        product = operator.product_ids("a")["0"]
        counts = []
        for path in (
            "/",
            "/search/?q=mug",
            f"/categories/{kitchen(client)}/",
            f"/products/{product}/",
        ):
            client.get(path)
            with counted_queries() as captured:
                client.get(path)
            counts.append(len(captured))
        return counts

    monkeypatch.setattr("core.refreshing.time", type("Stopped", (), {"monotonic": lambda: 0}))
    sign_in()
    operator.catalog("a", mugs(2))
    few = queries()
    operator.catalog("a", mugs(50))
    assert queries() == few


def test_users_text_stays_text(operator, client, sign_in):
    evil = "<script>alert(1)</script>"
    row = dict.fromkeys(("sku", "title", "brand", "description", "warranty", "items", evil), evil)
    operator.catalog("a", [{**row, "price": 1, "category": "<script"}])
    operator.load("reviews", [{"shop": "a", "sku": evil, "title": evil, "text": evil}])
    sign_in(owns="a")
    (product,) = operator.product_ids("a").values()
    for path in (
        "/",
        f"/search/?q={evil}",
        f"/products/{product}/",
        "/seller/a/",
        "/seller/a/prices/",
    ):
        page = client.get(path).text
        assert "&lt;script&gt;alert" in page
        assert "<script>" not in page


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/", 200),
        ("/healthz", 200),
        ("/search/", 200),
        ("/search/?q=mug&page=²", 200),
        ("/search/?q=%00&page=99999999999999999999", 200),
        ("/search/?q=" + "a" * 301, 200),
        ("/api/v1/recommendations/", 200),
        ("/api/v1/search/?q=mug&limit=0", 400),
        ("/api/v1/search/?q=mug&limit=many", 400),
        ("/api/v1/search/?q=" + "a" * 301, 400),
        ("/search/?q=mug&page=2", 302),
        ("/products/1/", 404),
        ("/products/99999999999999999999999/", 404),
        ("/api/v1/products/1/similar/", 404),
        ("/categories/1/", 404),
        ("/shops/%00/", 404),
        (f"/pictures/{'0' * 32}-small.jpg", 404),
    ],
)
def test_an_empty_store_answers_odd_requests_calmly(fresh_process, client, path, status):
    assert client.get(path).status_code == status


def test_the_stores_notice_is_on_every_page(fresh_process, client, sign_in):
    describe_store(name="Demo", notice="All of this is synthetic.")
    for path in ("/", "/search/?q=x", "/accounts/login/", "/accounts/password/reset/", "/missing/"):
        assert "All of this is synthetic." in client.get(path).text
    sign_in(admin=True)
    for path in ("/seller/", "/dashboard/"):
        assert "All of this is synthetic." in client.get(path).text


def test_the_api_schema_is_valid_and_names_the_fixed_endpoints(operator, client):
    operator.run("spectacular", "--validate", "--fail-on-warn")
    paths = client.get("/api/schema/?format=json").json()["paths"]
    assert {"/api/v1/search/", "/api/v1/products/{product_id}/similar/"} <= set(paths)
