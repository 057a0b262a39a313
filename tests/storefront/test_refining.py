"""Facets, filters, sorting and paging, in the API and on the pages."""

import html
import random
import re

import pytest

from shops.models import Shop

EAN = "4006381333931"


def shirts(count, seed=0):
    chance = random.Random(seed)
    return [
        {
            "sku": n,
            "title": f"Shirt {n}",
            "price": chance.randint(5, 90),
            "stock": chance.choice([0, 3, 3]),
            "brand": chance.choice(["Loom", "LOOM", "Weft", "Warp & Co"]),
            "category": chance.choice(["Wear > Men", "Wear > Women", "Sport"]),
            "Colour": chance.choice(["Grey", "gray", "Red", ""]),
            "Weight": chance.choice(["200 g", "0.2kg", "1 kg", "90g"]),
        }
        for n in range(count)
    ]


@pytest.fixture
def ask(client):
    def ask(**parameters):
        return client.get("/api/v1/search/", {"q": "shirt", "limit": 200, **parameters}).json()

    return ask


def choices(facets):
    """Each as its parameters, and the count that the facet promises."""
    for name in ("category", "brand", "shop", "rating"):
        yield from (({name: each["value"]}, each["count"]) for each in facets[name])
    for attribute in facets["spec"]:
        yield from (({"spec": each["value"]}, each["count"]) for each in attribute["values"])
    for band in facets["price"]:
        yield {name: band[name] or "" for name in ("min_price", "max_price")}, band["count"]
    yield {"in_stock": "1"}, facets["in_stock"]


@pytest.mark.parametrize("trained", [False, True])
@pytest.mark.parametrize("chosen", [{}, {"brand": "weft"}, {"in_stock": "1", "max_price": "60"}])
def test_every_count_is_what_choosing_it_gives(operator, ask, trained, chosen):
    operator.catalog("a", shirts(40))
    operator.load("reviews", "shop,sku,rating\na,1,5\na,2,3\na,3,4\na,3,3\na,4,1\n")
    if trained:
        operator.train("search")
    operator.catalog("b", shirts(10, seed=1))
    operator.catalog("a", shirts(8, seed=2))
    offered = list(choices(ask(facets=1, **chosen)["facets"]))
    assert len(offered) > 12
    assert [ask(**chosen | each)["count"] for each, _ in offered] == [n for _, n in offered]


def test_spellings_of_one_value_are_one_choice_and_amounts_are_in_order(operator, ask):
    rows = shirts(40)
    operator.catalog("a", rows)
    facets = ask(facets=1)["facets"]
    specs = {each["name"]: each["values"] for each in facets["spec"]}
    assert [each["name"] for each in specs["Weight"]] == ["90 g", "200 g", "1 kg"]
    assert (len(specs["Colour"]), len(facets["brand"])) == (2, 3)
    either = [row for row in rows if row["Colour"] and row["brand"] == "Weft"]
    assert ask(spec=["color:GREY", "Colour:red"], brand="Weft")["count"] == len(either)
    assert ask(spec="Colour:Mauve")["count"] == ask(spec="Flavour:Red")["count"] == 0


def test_a_list_offers_only_the_attributes_of_its_own_products(operator, ask):
    kettles = [
        {"sku": f"k{n}", "title": "Kettle", "price": 9, "Power": f"{n % 2 + 1}00 W"}
        for n in range(6)
    ]
    serial = [{**row, "Lot": f"L{n}x"} for n, row in enumerate(shirts(20))]
    operator.catalog("a", [*serial, *kettles])
    for query, names in (("kettle", ["Power"]), ("shirt", ["Colour", "Weight"])):
        assert sorted(each["name"] for each in ask(q=query, facets=1)["facets"]["spec"]) == names


def test_sorting(operator, ask):
    operator.catalog("a", shirts(30))
    operator.load("reviews", "shop,sku,rating\na,7,5\n" + "a,9,5\na,9,5\na,9,4\n" * 9 + "a,3,1\n")
    for order, sign in (("price", 1), ("-price", -1)):
        keys = [(not e["in_stock"], sign * float(e["price"])) for e in ask(sort=order)["results"]]
        assert keys == sorted(keys)
    rated = [each["title"] for each in ask(sort="rating")["results"]]
    assert rated[:3] == ["Shirt 9", "Shirt 7", "Shirt 3"]
    operator.catalog("b", [{"sku": 1, "title": "Late shirt", "price": 1}])
    assert ask(sort="newest")["results"][0]["title"] == "Late shirt"


def test_choosing_a_shop_shows_filters_and_sorts_its_own_prices(operator, ask, client):
    operator.catalog("cheap", [{"sku": 1, "title": "Shirt one", "barcode": EAN, "price": 10}])
    operator.catalog("dear", f"sku,title,barcode,price\n1,Shirt one,{EAN},30\n2,Shirt two,,20\n")
    operator.train("search")

    def prices(**parameters):
        return [each["price"] for each in ask(sort="price", **parameters)["results"]]

    assert prices() == prices(shop=["dear", "cheap"]) == ["10.00", "20.00"]
    assert (prices(shop="dear"), prices(shop="dear", max_price=25)) == (
        ["20.00", "30.00"],
        ["20.00"],
    )
    operator.catalog("third", [{"sku": 1, "title": "Shirt one", "barcode": EAN, "price": 11}])
    assert prices(shop="dear") == ["20.00", "30.00"]
    operator.catalog("dear", "sku,price\n1,19\n")  # which changes nothing on the product's card
    assert prices(shop="dear") == ["19.00", "20.00"]
    assert "$19.00" in client.get("/shops/dear/").text


@pytest.mark.parametrize("path", ["/search/?q=shirt&", "/shops/a/?"])
def test_what_a_shopper_views_between_pages_neither_repeats_nor_hides_a_product(
    operator, client, path
):
    operator.catalog("a", shirts(70))
    operator.train("search")
    stranger = [listed(client.get(f"{path}page={n}")) for n in (1, 2, 3)]
    own = []
    for number in (1, 2, 3):
        for id_ in stranger[-number][:3]:
            client.get(f"/products/{id_}/")
        own.append(listed(client.get(f"{path}page={number}")))
    assert own != stranger
    assert list(map(sorted, own)) == list(map(sorted, stranger))


def test_any_window_of_the_api_is_a_slice_of_one_personal_list(operator, client, ask):
    operator.catalog("a", shirts(60))
    operator.train("search")
    client.get(f"/products/{operator.product_ids('a')['5']}/")
    whole = [each["id"] for each in ask()["results"]]
    assert [e["id"] for n in range(0, 70, 7) for e in ask(offset=n, limit=7)["results"]] == whole


def listed(page):
    results = page.text.partition('class="recommended"')[0]
    return list(dict.fromkeys(map(int, re.findall(r'<a href="/products/(\d+)/', results))))


def link(page, text):
    (url,) = re.findall(
        rf'<a [^>]*?href="([^"]*)"[^>]*>(?:(?!</a>).)*{re.escape(text)}', page.text
    )[:1]
    return page.request["PATH_INFO"] + html.unescape(url)


def test_the_filter_form_keeps_the_search_and_each_chip_undoes_its_filter(operator, client, ask):
    operator.catalog("a", shirts(20))
    page = client.get("/search/?q=shirt&sort=price&rating=&brand=warp+%26+co&spec=Weight:0.2kg")
    form = re.search(r'<form id="filters".*?</form>', page.text, re.S)[0]
    sent = re.findall(r'name="(\w+)" value="([^"]*)"( checked)?', form)
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    assert hidden == [("q", "shirt"), ("sort", "price")]
    assert [each[:2] for each in sent if each[2]] == [
        ("brand", "Warp &amp; Co"),
        ("spec", "Weight:200 g"),
    ]
    wider = client.get(link(page, "Brand: warp"))
    assert listed(wider) == [
        each["id"] for each in ask(sort="price", spec="Weight:200g")["results"]
    ]
    assert len(listed(client.get(link(page, "Clear all filters")))) == 20


def test_a_correction_has_a_way_back(operator, client):
    operator.catalog("a", shirts(5))
    page = client.get("/search/?q=shrit")
    assert len(listed(page)) == 5
    assert listed(client.get(link(page, "exactly what you typed"))) == []


def test_recommendations_stand_beside_the_results_and_repeat_none(operator, client):
    operator.catalog("a", [*shirts(3), {"sku": "h", "title": "Hat", "price": 4}])
    beside = client.get("/search/?q=shirt").text.partition('class="recommended"')[2]
    assert ("Hat" in beside, "Shirt" in beside) == (True, False)


@pytest.mark.parametrize(
    "parameters",
    [
        "min_price=cheap",
        "max_price=-1",
        "max_price=1e400",
        "min_price=NaN",
        "rating=9",
        "category=99999999999999999999999",
        "sort=up",
        "spec=Colour",
        "brand=%00",
        "in_stock=perhaps",
        "&".join(["brand=x"] * 41),
    ],
)
def test_a_bad_filter_is_refused_by_the_api_and_left_out_by_the_page(operator, client, parameters):
    operator.catalog("a", shirts(3))
    assert client.get(f"/api/v1/search/?q=shirt&{parameters}").status_code == 400
    page = client.get(f"/search/?q=shirt&{parameters}")
    assert (len(listed(page)), "was left out" in page.text) == (3, True)


@pytest.mark.parametrize("parameters", ["spec[0]=a", "brand[0]x=1", "spec=:", "shop=&q="])
def test_parameters_in_other_notations_get_a_page(fresh_process, client, parameters):
    assert client.get(f"/search/?{parameters}").status_code == 200


def test_facets_and_chips_keep_text_as_text(operator, client):
    evil = '"><script>alert(1)</script>'
    rows = [{"sku": n, "title": "Shirt", "price": 1, "brand": evil, evil: evil[n:]} for n in (0, 1)]
    operator.catalog("a", rows)
    for parameters in ({}, {"brand": evil}, {"spec": f"{evil}:{evil}"}, {"shop": evil}):
        page = client.get("/search/", {"q": "shirt", **parameters}).text
        assert "&lt;script&gt;alert" in page
        assert "<script>alert" not in page


@pytest.fixture
def rivals(operator):
    operator.catalog("cheap", f"sku,title,barcode,price,stock\n1,Shirt,{EAN},10,5\n")
    operator.catalog(
        "dear", f"sku,title,barcode,price,stock\n1,Shirt,{EAN},90,0\n2,Shirt two,,15,4\n"
    )


@pytest.mark.parametrize("chosen", [{"max_price": 20}, {"in_stock": 1}, {"min_price": 50}])
def test_a_shops_count_goes_by_its_own_price_and_stock(rivals, ask, chosen):
    promised = {each["value"]: each["count"] for each in ask(facets=1, **chosen)["facets"]["shop"]}
    given = {shop: ask(shop=shop, **chosen)["count"] for shop in ("cheap", "dear")}
    assert promised == {shop: count for shop, count in given.items() if count}


def test_a_shops_page_goes_by_its_own_price_and_stock(rivals, operator, client):
    ids = operator.product_ids("dear")
    assert listed(client.get("/shops/dear/?q=shirt+under+20")) == [ids["2"]]
    assert listed(client.get("/shops/dear/")) == [ids["2"], ids["1"]]


def test_a_search_in_a_shop_does_not_depend_on_what_others_sell(operator, client):
    operator.catalog("a", "sku,title,price,description\n1,Oxford,20,A shirt for the office\n")
    operator.catalog("b", shirts(12))
    assert listed(client.get("/shops/a/?q=shirt")) == [operator.product_ids("a")["1"]]


def test_a_categorys_list_can_be_narrowed_to_a_category_below_it(operator, client):
    operator.catalog("a", shirts(20))
    categories = client.get("/api/v1/categories/").json()["results"]
    wear = next(each["id"] for each in categories if each["name"] == "Wear")
    path = f"/api/v1/categories/{wear}/products/"
    below, _ = client.get(path, {"facets": 1}).json()["facets"]["category"]
    assert client.get(path, {"category": below["value"]}).json()["count"] == below["count"]


def test_a_size_is_offered_only_while_it_can_be_had(operator, ask):
    def sizes():
        return [size for size in ("S", "XL") if ask(spec=f"Size:{size}")["count"]]

    operator.catalog(
        "a", "handle,sku,title,price,stock,option: Size\nt,1,Shirt,9,4,S\nt,2,Shirt,9,0,XL\n"
    )
    operator.train("search")
    assert sizes() == ["S"]
    for change, left in (("2,9,1", ["S", "XL"]), ("1,0,4", ["XL"]), ("2,9,0", ["XL"])):
        operator.catalog("a", f"sku,price,stock\n{change}\n", "--confirm")
        assert sizes() == left


def test_every_colour_of_many_variants_can_be_chosen(operator, ask):
    shirt = {"handle": "t", "title": "Shirt", "price": 9}
    variants = [(f"Tone {tone}", size) for tone in range(12) for size in range(10)]
    rows = [
        {**shirt, "sku": f"{c}-{s}", "option: Colour": c, "option: Size": s} for c, s in variants
    ]
    operator.catalog("a", rows)
    assert [ask(spec=f"Colour:Tone {tone}")["count"] for tone in range(12)] == [1] * 12


def test_one_shop_cannot_use_up_an_attribute(operator, ask, monkeypatch):
    monkeypatch.setattr("search.specs.table.MOST_VALUES", 5)
    paints = [{"sku": n, "title": "Paint", "price": 5, "Colour": f"Shade {n}"} for n in range(9)]
    operator.catalog("paints", paints)
    operator.catalog("a", [{**row, "Colour": "Red"} for row in shirts(20)])
    assert ask(spec="Colour:Red")["count"] == 20


def test_brands_are_not_respelled_as_colours_are(operator, ask):
    operator.catalog("a", "sku,title,price,brand\n1,Shirt,9,BLU\n2,Long shirt,9,Blue\n")
    assert [each["title"] for each in ask(brand="blue")["results"]] == ["Long shirt"]


def test_lists_of_values_are_split_and_sizes_are_in_their_order(operator, ask):
    rows = [("Large", "Wool, Nylon"), ("XS", "Nylon"), ("M", "Wool|Silk"), ("M", "Silk")]
    shirt = {"title": "Shirt", "price": 9}
    operator.catalog(
        "a", [{**shirt, "sku": n, "Size": s, "Fabric": f} for n, (s, f) in enumerate(rows)]
    )
    specs = {
        each["name"]: [(value["name"], value["count"]) for value in each["values"]]
        for each in ask(facets=1)["facets"]["spec"]
    }
    assert specs["Size"] == [("XS", 1), ("M", 2), ("Large", 1)]
    assert dict(specs["Fabric"]) == {"Wool": 2, "Nylon": 2, "Silk": 2}


def test_a_page_past_the_end_leads_to_the_last(operator, client):
    operator.catalog("a", shirts(30))
    assert len(listed(client.get("/search/?q=shirt&page=9", follow=True))) == 6


def test_a_search_for_a_shops_name_leads_to_the_shop(operator, client):
    operator.catalog("northgate-tech", shirts(2))
    assert 'href="/shops/northgate-tech/"' in client.get("/search/?q=Northgate").text
    assert 'href="/shops/northgate-tech/?q=shirt"' in client.get("/search/?q=northgate+shirt").text


def test_cards_lead_to_the_variant_that_was_asked_for(operator, client):
    rows = "handle,sku,title,price,option: Size\nt,1,Shirt,9,S\nt,2,Shirt,12,XL\n"
    operator.catalog("a", rows)
    (url,) = re.findall(r'href="(/products/[^"]*)"', client.get("/search/?q=shirt+xl").text)
    assert url.endswith("?spec=Size:XL")


def test_a_shops_page_says_when_it_does_not_deliver_to_the_shopper(operator, client):
    operator.catalog("a", shirts(1))
    Shop.objects.get().delivery_rules.create(name="Post", countries=["IQ"], min_days=1, max_days=2)
    assert "does not deliver to" in client.get("/shops/a/").text
    client.cookies["deliver_to"] = "IQ||"
    assert "does not deliver to" not in client.get("/shops/a/").text
