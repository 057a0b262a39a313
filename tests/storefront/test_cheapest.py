import random
import re
from itertools import product
from threading import BoundedSemaphore

import pytest
from django.test import Client
from stdnum import ean

from catalog.matching.decisions import confirm_match, undo_merge
from catalog.matching.loading import fingerprint, load_profiles
from catalog.models import Offer
from orders.cheapest import proposals, swaps
from orders.checkout.quoting import QuotedLine, quote_part, read_offers
from shops.delivery.zones import Destination
from shops.models import DeliveryRule, Shop
from tests.ordering import offer
from tests.queries import counted_queries

PAGE, API = "/cart/cheapest/", "/api/v1/cart/cheapest/"
THINGS = ["kettle", "lamp", "sofa"]


def barcode(thing, prefix="400638133"):
    digits = f"{prefix}{THINGS.index(thing):03}"
    return digits + ean.calc_check_digit(digits)


def row(thing, price, **columns):
    title = f"Acme Heritage {thing} with brushed steel handle"
    usual = {"sku": thing, "title": title, "brand": "Acme", "barcode": barcode(thing)}
    return usual | {"price": price} | columns


def rule(shop, name="Standard", **values):
    values = {"min_days": 2, "max_days": 4} | values
    return DeliveryRule.objects.create(shop=Shop.objects.get(slug=shop), name=name, **values)


def change(name, **values):
    Offer.objects.filter(id=offer(name).id).update(**values)


@pytest.fixture
def shop(operator):
    def open_shop(slug, *rows, **delivery):
        operator.catalog(slug, list(rows))
        if delivery:
            rule(slug, **delivery)

    return open_shop


@pytest.fixture
def market(shop):
    """Each is cheapest for one thing, and `both` is cheapest for the two together."""
    shop("ann", row("kettle", "20"), per_order=500)
    shop("bob", row("lamp", "30"), per_order=500)
    shop("both", row("kettle", "22"), row("lamp", "31"), per_order=900, free_from=5000, max_days=7)


def fill(client, units):
    for name, count in units.items():
        body = {"offer": offer(name).id, "quantity": count}
        assert client.post("/api/v1/cart/items/", body, "application/json").status_code == 200


def choose(client, way):
    path = f"/api/v1/cart/deliveries/{way.shop_id}/"
    assert client.put(path, {"rule": way.id}, "application/json").status_code == 200


def contents(quote):
    return {f"{p['shop']}/{e['sku']}": e["quantity"] for p in quote["parts"] for e in p["lines"]}


def cart(client):
    return client.get("/api/v1/cart/").json()


def proposed(client, units=None):
    fill(client, units or {})
    return contents(client.get(API).json()["after"])


def accept(client, proposal):
    return client.post(API, {"ticket": proposal["ticket"]}, "application/json")


def ticket_on(page):
    return {"ticket": re.search(r'name="ticket" value="([^"]+)"', page.text)[1]}


@pytest.mark.parametrize("is_member", [False, True])
def test_the_page_shows_the_saving_and_changes_the_cart_only_when_asked(
    client, market, sign_in, is_member
):
    Shop.objects.filter(slug="both").update(rating_sum=9, rating_count=2)
    if is_member:
        sign_in()
    fill(client, {"ann/kettle": 1, "bob/lamp": 1})
    client.get("/cart/")
    with counted_queries() as queries:
        page = client.get(PAGE)
    assert len(queries) <= 8
    for words in ("Save $7.00", "$53.00 instead of $60.00", "2–7 working days", "2 shop ratings"):
        assert words in page.text
    assert "could not check" not in page.text
    assert "no-store" in page["Cache-Control"]
    assert contents(cart(client)) == {"ann/kettle": 1, "bob/lamp": 1}

    for _ in range(2):  # a double click
        assert client.post(PAGE, ticket_on(page)).url == "/cart/"
    assert contents(cart(client)) == {"both/kettle": 1, "both/lamp": 1}
    assert cart(client)["total"] == "53.00"
    assert "already the cheapest" in client.get(PAGE).text


def test_the_api_proposes_and_accepts(client, market):
    fill(client, {"ann/kettle": 1, "bob/lamp": 1})
    proposal = client.get(API).json()
    assert (proposal["saving"], proposal["is_proven"]) == ("7.00", True)
    assert len(proposal["shops"]) == 3
    assert accept(client, proposal).json() == proposal["after"]
    assert client.get(API).json()["ticket"] is None


def test_an_empty_cart_has_nothing_to_compare(client, market):
    assert client.get(PAGE).url == "/cart/"
    assert client.get(API).json()["swaps"] == []


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda client: change("both/lamp", price=3101),
        lambda client: change("ann/kettle", price=1000),
        lambda client: change("both/lamp", stock=0),
        lambda client: DeliveryRule.objects.update(free_from=None),
        lambda client: fill(client, {"ann/kettle": 1}),
    ],
)
def test_nothing_changes_unless_all_is_still_as_shown(client, market, meanwhile):
    fill(client, {"ann/kettle": 1, "bob/lamp": 1})
    proposal, page = client.get(API).json(), client.get(PAGE)
    meanwhile(client)
    assert accept(client, proposal).status_code == 409
    assert "Please look again" in client.post(PAGE, ticket_on(page), follow=True).text
    assert set(contents(cart(client))) == {"ann/kettle", "bob/lamp"}


@pytest.mark.parametrize("ticket", ["", "a:b:c", "\0", "٣" * 5000])
def test_a_bad_ticket_is_refused(client, market, ticket):
    fill(client, {"ann/kettle": 1})
    assert "out of date" in client.post(PAGE, {"ticket": ticket}, follow=True).text
    assert accept(client, {"ticket": ticket}).status_code in (400, 409)


def test_the_page_says_when_a_fuller_address_could_change_the_answer(client, market):
    fill(client, {"ann/kettle": 1, "bob/lamp": 1})
    assert "may depend" not in client.get(PAGE).text
    rule("both", postcodes=["96*"], per_order=3000)
    assert "may depend" in client.get(PAGE).text
    client.post("/deliver-to/", {"country": "US", "postcode": "96701"})
    assert "already the cheapest" in client.get(PAGE).text


def test_an_equal_total_changes_nothing(client, shop):
    shop("ann", row("kettle", "18"), per_order=700)
    shop("bob", row("kettle", "20"), per_order=500)
    assert proposed(client, {"bob/kettle": 1}) == {"bob/kettle": 1}


def test_a_line_is_split_when_the_cheaper_shop_has_too_few(client, shop):
    shop("ann", row("kettle", "20"), per_order=100)
    shop("bob", row("kettle", "10", stock=3), per_order=100)
    change("bob/kettle", reserved=1)
    assert proposed(client, {"ann/kettle": 3}) == {"ann/kettle": 1, "bob/kettle": 2}


def test_a_split_never_overfills_the_cart(client, shop, monkeypatch):
    shop("ann", row("kettle", "20"), row("lamp", "30"), per_order=100)
    shop("bob", row("kettle", "10", stock=1), row("lamp", "10"), per_order=100)
    monkeypatch.setattr(swaps, "MOST_LINES", 2)
    assert proposed(client, {"ann/kettle": 2, "ann/lamp": 1}) == {"ann/kettle": 2, "bob/lamp": 1}
    assert not client.get(API).json()["is_proven"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {"condition": "used"}),
        ({"barcode": ""}, {"barcode": ""}),
        ({"barcode": "", "model": "KX-1200"}, {"barcode": "", "model": "KX-1200"}),
        ({"barcode": barcode("kettle", "200638133")}, {"barcode": barcode("kettle", "200638133")}),
        ({"barcode": "123456789012"}, {"barcode": "123456789012"}),
    ],
)
def test_sharing_a_page_is_not_enough(client, shop, ours, theirs):
    shop("ann", row("kettle", "20", **ours), per_order=100)
    shop("bob", row("kettle", "15", **theirs), per_order=100)
    assert offer("ann/kettle").listing.product == offer("bob/kettle").listing.product
    assert proposed(client, {"ann/kettle": 1}) == {"ann/kettle": 1}


def test_options_must_be_alike_and_the_barcode_the_offers_own(client, market):
    fill(client, {"both/kettle": 1})
    change("both/kettle", options={"Colour": "Grey"})
    change("ann/kettle", options={"color": "gray"})
    assert proposed(client) == {"ann/kettle": 1}
    change("ann/kettle", options={"color": "red"})
    assert proposed(client) == {"both/kettle": 1}
    change("ann/kettle", options={"color": "gray"}, barcode=barcode("sofa"))
    assert proposed(client) == {"both/kettle": 1}


def test_what_the_operator_parted_stays_apart(client, market, sign_in):
    undo_merge(offer("both/kettle").listing_id, sign_in(admin=True))
    assert proposed(client, {"both/kettle": 1}) == {"both/kettle": 1}


def test_a_chain_counts_if_every_link_is_a_barcode_or_confirmed(client, shop, sign_in):
    shop("ann", row("kettle", "20", barcode=""), per_order=100)
    shop("bob", row("kettle", "19"), per_order=100)
    shop("cat", row("kettle", "18"), per_order=100)
    shop("dan", row("kettle", "17", barcode=""), per_order=100)
    admin = sign_in(admin=True)
    assert proposed(client, {"ann/kettle": 1}) == {"ann/kettle": 1}
    pair = offer("ann/kettle").listing_id, offer("bob/kettle").listing_id
    confirm_match(pair, fingerprint(*load_profiles(pair).values()), admin)
    assert offer("dan/kettle").listing.product == offer("ann/kettle").listing.product
    assert proposed(client) == {"cat/kettle": 1}


@pytest.mark.parametrize(
    ("delivery", "terms"),
    [
        ({"is_pickup": True}, {}),
        ({"countries": ["FR"]}, {}),
        ({"postcodes": ["10*"]}, {}),
        ({"takes_bulky": False}, {"is_bulky": True}),
        ({"per_order": 0}, {"availability": "backorder", "stock": 0}),
        ({"per_order": 0}, {"availability": "sold out"}),
        ({"per_order": 0}, {"unlisted": "hidden"}),
    ],
)
def test_nothing_moves_to_where_it_would_not_be_delivered_now(client, shop, delivery, terms):
    shop("ann", row("kettle", "20"), per_order=500)
    shop("bob", row("kettle", "15"), **delivery)
    change("bob/kettle", price=1500, **terms)
    assert proposed(client, {"ann/kettle": 1}) == {"ann/kettle": 1}


def test_a_shop_that_states_no_delivery_costs_what_the_checkout_charges(client, shop):
    shop("ann", row("kettle", "12"), per_order=500)
    shop("bob", row("kettle", "15"))
    assert proposed(client, {"ann/kettle": 1}) == {"bob/kettle": 1}
    assert "Delivery not stated" in client.get(PAGE).text


def test_a_chosen_way_stays_and_a_forgotten_one_does_not_return(client, market):
    express, pickup = rule("ann", "Express", per_order=600), rule("both", "Desk", is_pickup=True)
    fill(client, {"both/lamp": 1})
    choose(client, pickup)
    fill(client, {"ann/kettle": 1})
    choose(client, express)
    after = client.get(API).json()["after"]
    assert [part["delivery"]["rule"] for part in after["parts"]] == [pickup.id]

    fill(client, {"bob/lamp": 1})
    client.delete(f"/api/v1/cart/items/{offer('both/lamp').id}/")
    proposal = client.get(API).json()
    assert proposal["saving"] == "8.00"
    assert not accept(client, proposal).json()["parts"][0]["delivery"]["is_pickup"]


def test_nothing_is_added_to_a_pick_up_that_was_only_the_last_resort(client, shop):
    shop("ann", row("kettle", "20"), per_order=500)
    shop("bob", row("kettle", "15"), row("lamp", "9"), is_pickup=True)
    units = {"ann/kettle": 1, "bob/lamp": 1}
    assert proposed(client, units) == units


@pytest.mark.parametrize("terms", [{"stock": 0}, {"unlisted": "hidden", "title": "Secret"}])
def test_a_replacement_is_offered_and_is_no_saving(client, market, terms):
    change("both/kettle", price=1500)
    fill(client, {"ann/kettle": 1})
    change("ann/kettle", **terms)
    proposal, page = client.get(API).json(), client.get(PAGE)
    assert (proposal["replacements"], proposal["saving"]) == ("15.00", "-9.00")
    assert "add $15.00" in page.text
    assert not re.search("Save |You save|Secret", page.text)
    assert accept(client, proposal).json()["can_be_ordered"]


def test_what_nobody_has_stays_in_the_cart_and_out_of_the_sums(client, market, shop):
    shop("cat", row("sofa", "200"), per_order=0)
    fill(client, {"ann/kettle": 1, "bob/lamp": 1, "cat/sofa": 3})
    change("cat/sofa", stock=1)
    proposal = client.get(API).json()
    assert proposal["stranded"] == [{"offer": offer("cat/sofa").id, "quantity": 2}]
    assert (proposal["saving"], proposal["after"]["total"]) == ("7.00", "253.00")
    assert "Not to be had from any shop" in client.get(PAGE).text
    assert contents(accept(client, proposal).json())["cat/sofa"] == 3


@pytest.mark.parametrize(("name", "value"), [("TIME_LIMIT", 0), ("_searches", BoundedSemaphore(0))])
def test_a_search_that_is_cut_short_says_so(client, market, monkeypatch, name, value):
    monkeypatch.setattr(proposals, name, value)
    fill(client, {"ann/kettle": 1, "bob/lamp": 1})
    page = client.get(PAGE)
    assert "could not check every combination" in page.text
    assert "already the cheapest" not in page.text


@pytest.mark.parametrize("name", ["both/lamp", "ann/kettle"])
@pytest.mark.parametrize("step", ["read_market", "problem_of"])
def test_an_offer_withdrawn_during_the_search_shows_no_false_saving(
    client, market, monkeypatch, name, step
):
    fill(client, {"ann/kettle": 1, "bob/lamp": 1})
    real = getattr(proposals, step)

    def after_a_rival_write(*arguments):
        change(name, unlisted="hidden")
        return real(*arguments)

    monkeypatch.setattr(proposals, step, after_a_rival_write)
    proposal = client.get(API).json()
    assert proposal["after"]["can_be_ordered"]
    assert proposal["saving"] == (
        "7.00" if (name, step) == ("ann/kettle", "problem_of") else "0.00"
    )


def test_the_answer_is_the_lowest_that_the_checkout_would_charge(shop):
    """Random rules and stock, against the checkout's own quote of every way to buy the cart."""
    slugs, place = ["ann", "bob", "cat"], Destination("US", "", "10001")
    for slug in slugs:
        shop(slug, *(row(thing, "10") for thing in THINGS))
    names = [f"{slug}/{thing}" for thing in THINGS for slug in slugs]
    ids, savings = [offer(name).id for name in names], 0
    for seed in range(60):
        draw, client = random.Random(seed), Client()
        _draw_market(draw, slugs, names)
        units = {name: draw.randint(1, 2) for name in draw.sample(names, 4)}
        for name, count in units.items():
            change(name, stock=count + draw.randint(0, 1), reserved=0)
        fill(client, units)
        proposal = client.get(API, {"country": "US", "postcode": place.postcode}).json()

        held = [units.get(name, 0) for name in names]
        best = min(_every_way(ids, held, place))
        moved = sum(each["quantity"] for each in proposal["swaps"])
        assert (round(float(proposal["after"]["total"]) * 100), moved) == best, seed
        assert proposal["is_proven"]
        savings += moved > 0
    assert savings > 30


def _draw_market(draw, slugs, names):
    DeliveryRule.objects.all().delete()
    zones = [{}, {"countries": ["US"]}, {"postcodes": ["10*"]}, {"countries": ["FR"]}]
    for slug in slugs:
        rule(slug, "Freight", per_order=1200, per_bulky_item=500)
        rule(slug, "Desk", is_pickup=True)
        for _ in range(3):
            rule(
                slug,
                draw.choice(["Standard", "standard", "Courier"]),
                **draw.choice(zones),
                per_order=draw.randint(0, 8) * 100,
                per_item=draw.choice([0, 100]),
                per_bulky_item=draw.choice([0, 300]),
                takes_bulky=draw.random() < 0.6,
                free_from=draw.choice([None, 2000, 3000, 4500]),
            )
    for name in names:
        stock, price = draw.choice([None, 1, 2, 3]), draw.randint(8, 14) * 100
        change(name, price=price, stock=stock, reserved=1, is_bulky=draw.random() < 0.2)


def _every_way(ids, held, place):
    """Totals and moved units. The offers are three shops' of each thing in turn."""
    offers, rules = read_offers(ids)
    shares = [
        [each for each in product(range(7), repeat=3) if sum(each) == sum(held[at : at + 3])]
        for at in range(0, len(ids), 3)
    ]
    for plan in (sum(each, ()) for each in product(*shares)):
        lines = [QuotedLine(offers[id_], n) for id_, n in zip(ids, plan, strict=True) if n]
        if not any(line.problem for line in lines):
            parts = [
                quote_part([each for each in lines if each.offer.shop == id_], rules[id_], place)
                for id_ in {each.offer.shop for each in lines}
            ]
            moved = sum(max(new - old, 0) for new, old in zip(plan, held, strict=True))
            yield sum(part.total for part in parts), moved
