import re
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from shops.models import Shop
from storefront.crawlers import sitemaps
from tests.queries import counted_queries

CATALOG = """sku,title,price,category
1,Mug <b> & saucer,5,Kitchen > Cups & mugs
2,إبريق شاي,9,Kitchen
3,Rake,,Garden
4,Plate,4,Kitchen
"""


@pytest.fixture
def ids(operator, monkeypatch):
    monkeypatch.setattr(sitemaps, "IDS_A_PART", 2)
    operator.catalog("mine", CATALOG)
    Shop.objects.create(slug="empty", name="Empty", status=Shop.Status.APPROVED)
    Shop.objects.create(slug="waiting", name="Waiting")
    return operator.product_ids("mine")


def listed(client, address, **options):
    answer = client.get(address, **options)
    assert answer["Content-Type"].startswith("application/xml")
    tag = "{http://www.sitemaps.org/schemas/sitemap/0.9}loc"
    return [each.text for each in ElementTree.fromstring(answer.content).iter(tag)]


def all_addresses(client):
    return [each for part in listed(client, "/sitemap.xml") for each in listed(client, part)]


def may_crawl(rules, address):
    """As RFC 9309 says: the longest rule that matches wins."""
    matching = [
        (len(pattern), verb == "Allow")
        for verb, pattern in re.findall(r"(Allow|Disallow): (\S+)", rules)
        if re.match(re.escape(pattern).replace(r"\*", ".*"), address)
    ]
    return max(matching, default=(0, True))[1]


def test_the_sitemap_lists_what_is_for_sale_once(ids, client):
    addresses = all_addresses(client)
    paths = [each.removeprefix("http://testserver") for each in addresses]
    products = [int(each.split("/")[2]) for each in paths if each.startswith("/products/")]
    assert products == sorted([ids["1"], ids["2"], ids["4"]])
    assert {each.split("/")[3] for each in paths if "/categories/" in each} == {
        "kitchen",
        "cups-mugs",
    }
    assert {"/", "/shops/", "/ranking/", "/shops/mine/"} < set(paths)
    assert len(paths) == 10


def test_each_address_is_canonical_and_open_to_crawlers(ids, client):
    rules = client.get("/robots.txt").text
    for address in all_addresses(client):
        assert f'<link rel="canonical" href="{address}">' in client.get(address).text
        assert may_crawl(rules, address.removeprefix("http://testserver"))


def test_the_index_reads_no_product(ids, client):
    client.get("/sitemap.xml")
    with counted_queries() as queries:
        client.get("/sitemap.xml")
    assert not any('"catalog_product"' in query["sql"] for query in queries)


def test_an_empty_store_has_a_sitemap(fresh_process, client):
    assert len(all_addresses(client)) == 4


@pytest.mark.parametrize("part", ["products-0", "products-" + "9" * 30, "pages-2", "users-1"])
def test_a_part_that_does_not_exist(ids, client, part):
    assert client.get(f"/sitemap-{part}.xml").status_code == 404


def test_a_public_host_gets_https_addresses(ids, client, settings):
    settings.ALLOWED_HOSTS = ["market.example"]
    settings.CSRF_TRUSTED_ORIGINS = ["https://market.example"]
    options = {"headers": {"host": "market.example"}}
    assert (
        "Sitemap: https://market.example/sitemap.xml" in client.get("/robots.txt", **options).text
    )
    assert listed(client, "/sitemap-pages-1.xml", **options)[0] == "https://market.example/"


@pytest.mark.parametrize("origin", ["https://market.example", "http://localhost:8000"])
def test_a_page_gives_its_address_as_the_sitemap_does(ids, client, settings, origin):
    settings.ALLOWED_HOSTS = ["market.example", "localhost"]
    settings.CSRF_TRUSTED_ORIGINS = ["https://market.example"]
    options = {"headers": {"host": origin.partition("//")[2]}}
    address = listed(client, listed(client, "/sitemap.xml", **options)[-1], **options)[0]
    assert address.startswith(f"{origin}/products/")
    page = client.get(address, **options).text
    for mark in ('rel="canonical" href=', '"og:url" content=', '"url": ', '"item": '):
        assert f'{mark}"{address}"' in page


def test_crawlers_may_page_through_lists_but_not_search_filter_or_pry(fresh_process, client):
    rules = client.get("/robots.txt").text
    assert may_crawl(rules, "/categories/3/cups/?page=2")
    for address in (
        "/search/?q=mug",
        "/categories/3/cups/?sort=price",
        "/categories/3/cups/?page=2&brand=Acme",
        "/shops/mine/?sort=price&page=2",
        *map(reverse, ("wish-list", "compare", "account_login", "seller", "dashboard")),
    ):
        assert not may_crawl(rules, address), address
