import re
from dataclasses import replace

from django.template import Context, Template

from recommend.hybrid import Entry, Parts, Ranking
from storefront.cards import card_lists, unranked_cards
from tests.queries import counted_queries
from tests.storefront.shortlist_buttons import plain

EAN = "4006381333931"


def card_texts(page):
    return [plain(each) for each in re.findall(r'<li class="card">.*?</li>', page.text)]


def test_a_card_shows_the_best_offer_and_follows_its_changes(operator, client):
    row = {"sku": 1, "title": "Kettle", "barcode": EAN, "condition": "used"}
    operator.catalog("cheap", [{**row, "price": 15}])
    assert card_texts(client.get("/search/?q=kettle")) == ["Kettle $15.00 Used Cheap Compare"]
    operator.catalog("dear", [{**row, "price": 20}])
    operator.load("reviews", [{"shop": "dear", "sku": 1, "rating": 4}])
    page = client.get("/search/?q=kettle")
    assert card_texts(page) == [
        "Kettle 25% below other shops ★ 4.0 (1) from $15.00 Used Cheap 2 shops Compare"
    ]
    assert 'aria-label="4.0 out of 5, from 1 rating"' in page.text
    for shop in ("cheap", "dear"):
        operator.catalog(shop, [{"sku": 1, "stock": 0}])
    assert "Out of stock" in card_texts(client.get("/search/?q=kettle"))[0]


def test_a_cards_link_opens_its_product_in_any_script(operator, client):
    titles = ["Tea غلاية 电热水壶", 'Tea {0} "50%" a/b?c#d']
    operator.catalog("a", [{"sku": n, "title": each, "price": 1} for n, each in enumerate(titles)])
    links = re.findall(r'<a href="(/products/[^"]+)"', client.get("/search/?q=tea").text)
    headings = [re.search("<h1.*?</h1>", client.get(link).text)[0] for link in set(links)]
    assert sorted(map(plain, headings)) == sorted(titles)


def test_several_lists_come_in_their_own_order_from_one_query(operator):
    operator.catalog("a", [{"sku": n, "title": f"Mug {n}", "price": n} for n in range(4)])
    ids = operator.product_ids("a")

    def ranking(skus):
        return Ranking([Entry(ids[sku], 0, Parts(0, 0, 0)) for sku in skus], len(skus))

    with counted_queries() as queries:
        lists = card_lists(ranking("301"), ranking(""), ranking("12"))
    assert len(queries) == 1
    assert [[card.price for card in each] for each in lists] == [[300, 100], [], [100, 200]]


def test_two_lists_on_a_page_share_their_anchors_and_only_the_first_pictures_hurry(operator):
    operator.catalog("a", [{"sku": n, "title": f"Mug {n}", "price": 1} for n in range(8)])
    ids = list(operator.product_ids("a").values())
    cards = [replace(card, picture="/mug.jpg") for card in unranked_cards(ids)]
    twice = '{% include "parts/cards.html" %}{% include "parts/cards.html" with compact=True %}'
    html = Template(twice).render(Context({"cards": cards}))
    assert re.findall(r' id="card-(\d+)"', html) == list(map(str, ids))
    assert ["lazy" in tag for tag in re.findall("<img.*?>", html)] == [False] * 6 + [True] * 10
