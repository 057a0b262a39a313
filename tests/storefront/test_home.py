"""The home page's lists, their own pages and their API."""

import re
import time

import pytest

from recommend.steps import DAY
from runs import versions
from tests.queries import counted_queries

KINDS = ("kettle", "tent", "novel", "drill")
API = "/api/v1/recommendations/"


def listed(html):
    return [int(each) for each in re.findall(r'</div><a href="/products/(\d+)/', html)]


def sections(page):
    found = re.findall(r'<section id="([^"]+)".*?>(.*?)</section>', page.text, re.DOTALL)
    return {name: ids for name, html in found if (ids := listed(html))}


@pytest.fixture
def ids(operator):
    """Twenty products of each kind. The last five of each have just caught on."""
    rows = [
        {"sku": f"{kind}{n}", "title": f"{kind} {kind[0]}a{n} {kind[0]}b{n}", "category": kind}
        for kind in KINDS
        for n in range(20)
    ]
    operator.catalog("a", [{**row, "price": 5} for row in rows])
    looks = [
        (f"{kind}-{week}-{who}", f"{kind}{(who + n) % 6}", 7 * week + 1, "view")
        for kind in KINDS
        for week in range(8)
        for who in range(8)
        for n in range(3)
    ]
    looks += [
        (f"{kind}{n}-{who}", f"{kind}{n}", 1, "view")
        for kind in KINDS
        for n in range(15, 20)
        for who in range(3)
    ]
    looks += [("ann", "tent1", 40, "view"), ("ann", "tent1", 40, "purchase")]
    looks += [("ann", "drill19", 2, "view")]
    events = [
        {"customer": who, "shop": "a", "sku": sku, "time": int(time.time() - ago * DAY), "event": e}
        for who, sku, ago, e in looks
    ]
    operator.load("events", events)
    operator.train("search")
    operator.train("recommend")
    return operator.product_ids("a")


def test_the_page_grows_with_what_is_known_and_never_repeats_a_product(ids, client, sign_in):
    stranger = client.get("/")
    client.get(f"/products/{ids['novel16']}/", follow=True)
    clicker = client.get("/")
    sign_in(customer="ann")
    client.get("/")
    with counted_queries() as queries:
        regular = client.get("/")
    assert len(queries) <= 8
    assert list(sections(stranger)) == ["for-you", "trending"]
    assert list(sections(clicker)) == ["for-you", "viewed", "trending"]
    assert list(sections(regular)) == ["for-you", "buy-again", "viewed", "trending"]
    assert sections(regular)["buy-again"] == [ids["tent1"]]
    assert sections(regular)["viewed"] == [ids["drill19"]]
    assert "Picked for you" not in stranger.text
    assert "Picked for you" in clicker.text
    for page in (stranger, clicker, regular):
        assert len(listed(page.text)) == len(set(listed(page.text)))
        suggestions = len(listed(page.text)) - len(sections(page).get("viewed", ()))
        assert page.text.count('<p class="reason">') == suggestions


def test_the_full_list_starts_as_the_home_page_and_the_api_do_and_pages_on(ids, client):
    client.get(f"/products/{ids['tent2']}/", follow=True)
    first, second = (listed(client.get(f"/for-you/?page={number}").text) for number in (1, 2))
    assert first[:12] == sections(client.get("/"))["for-you"]
    assert first == [each["id"] for each in client.get(API).json()["results"]]
    assert len({*first, *second}) == 48
    assert client.get("/trending/?page=7").url == "?page=1"


def test_a_category_narrows_the_list_for_a_stranger_and_a_shopper(ids, client):
    found = client.get("/api/v1/categories/").json()["results"]
    drills = next(each["id"] for each in found if each["name"].lower() == "drill")
    expected = {id_ for sku, id_ in ids.items() if sku.startswith("drill")}
    for viewed in ("tent2", "drill3", None):
        answer = client.get(API, {"category": drills}).json()
        assert {each["id"] for each in answer["results"]} == expected
        assert set(listed(client.get(f"/for-you/?category={drills}").text)) == expected
        if viewed:
            client.get(f"/products/{ids[viewed]}/", follow=True)
            expected.discard(ids[viewed])


@pytest.mark.parametrize("value", ["99", "-1", "²", "%00", "9" * 5000])
def test_a_category_or_page_that_is_not_there_is_refused(fresh_process, client, value):
    for path in (API, f"{API}trending/"):
        assert client.get(f"{path}?category={value}").status_code == 400
    for path in ("/for-you/", "/trending/"):
        assert client.get(path).status_code == 200
        assert client.get(f"{path}?category={value}").status_code == 404
        assert client.get(f"{path}?page={value}").status_code in (302, 404)


def test_no_shared_cache_may_keep_a_list(operator, client):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    pages = ["/", "/for-you/", "/trending/", "/buy-again/", "/search/?q=mug"]
    answers = [API, f"{API}trending/", f"{API}buy-again/", f"{API}shops/", "/api/v1/search/?q=mug"]
    similar = f"/api/v1/products/{operator.product_ids('a')['1']}/similar/"
    for path in (*pages, *answers, similar):
        assert "private" in client.get(path)["Cache-Control"], path


def test_a_hidden_product_leaves_every_list_of_the_page(ids, client, sign_in):
    sign_in(customer="ann")
    hidden = [products[0] for products in sections(client.get("/")).values()]
    assert len(hidden) == 4
    for product_id in hidden:
        client.post("/personalisation/hide/", {"product": product_id})
    assert set(listed(client.get("/").text)).isdisjoint(hidden)


def test_with_personalisation_off_the_page_is_a_strangers(ids, client, sign_in):
    strangers = sections(client.get("/"))
    sign_in(customer="ann")
    assert 'href="/personalisation/"' in client.get("/").text.partition("</main>")[0]
    client.post("/personalisation/switch/", {"to": "off"})
    assert sections(client.get("/")) == strangers
    assert "while personalisation is off" in client.get("/buy-again/").text


def test_suggestions_beside_and_instead_of_results_give_reasons(ids, client):
    for query in ("kettle", "zzqqxx"):
        found, _, beside = client.get("/search/", {"q": query}).text.partition('id="recommended"')
        assert 'class="reason"' not in found
        assert beside.count('class="reason"') == len(listed(beside)) > 0


def test_taste_nudges_similar_products_unless_it_is_off(ids, client):
    def relevance():
        found = client.get(f"/api/v1/products/{ids['tent0']}/similar/").json()["results"]
        return {each["id"]: each["parts"]["relevance"] for each in found}

    usual = relevance()
    client.get(f"/products/{ids['tent2']}/")
    own = relevance()
    assert own != usual
    assert all(abs(own[id_] - usual[id_]) < 0.12 for id_ in own.keys() & usual.keys())
    client.post("/personalisation/switch/", {"to": "off"})
    assert relevance() == usual


def test_a_model_from_before_the_ranker_is_passed_over_quietly(ids, client, caplog, monkeypatch):
    def older(version, read=versions.read_facts):
        return {name: fact for name, fact in read(version).items() if name != "ranker"}

    monkeypatch.setattr(versions, "read_facts", older)
    client.get(f"/products/{ids['tent2']}/")
    assert client.get(API).json()["results"][0]["reason"]["code"] == "similar"
    assert not [each for each in caplog.records if each.levelname == "ERROR"]


def test_no_reason_rests_on_a_hidden_product(ids, client):
    for sku in ("kettle2", "tent2"):
        client.get(f"/products/{ids[sku]}/")
    client.post("/personalisation/hide/", {"product": ids["tent2"]})
    found = client.get(API, {"limit": 200}).json()["results"]
    assert {each["reason"]["product_id"] for each in found} - {None} == {ids["kettle2"]}
