import pytest
from hypothesis import given
from hypothesis import strategies as st

from shops.delivery.options import Basket, delivery_options
from shops.delivery.zones import Destination, Zone, postcode_pattern
from shops.models import DeliveryRule

DELIVERY = "/seller/a/settings/delivery/"
RULE = {"name": "Standard", "min_days": 2, "max_days": 4}


def rule(**fields):
    return DeliveryRule(**{**RULE, **fields})


def charges(rules, place, basket=None):
    options = delivery_options(rules, Destination(*place), basket or Basket(1000))
    return [(each.rule.name, each.charge) for each in options]


@pytest.mark.parametrize(
    ("place", "charge"),
    [
        (("JP",), 2000),
        (("FR",), 900),
        (("de", "Bonn", "53111"), 400),
        (("DE", " MUNCHEN", "80331"), 300),
        (("AT", "München"), 2000),
        (("DE", "Husum", "25813"), 500),
        (("DE", "Sylt", "25980"), 1500),
    ],
)
def test_the_closest_zone_applies_even_if_it_is_dearer(place, charge):
    rules = [
        rule(per_order=2000),
        rule(per_order=900, countries=["DE", "FR"]),
        rule(per_order=400, countries=["DE"]),
        rule(per_order=300, countries=["DE"], towns=["München"]),
        rule(per_order=500, countries=["DE"], postcodes=["25*"]),
        rule(per_order=1500, countries=["DE"], postcodes=["25980..25999"]),
    ]
    assert charges(rules, place) == charges(rules[::-1], place) == [("Standard", charge)]


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("sw1a 1aa", "SW1A1AA", "SW1A 1AB"),
        ("E1 *", "e1 4ns", "E14 5AB"),
        ("75*", "٧٥٠٠١", "17500"),
        ("10001", "10001-2345", "100012"),
        ("995 .. 999", "99501-1234", "99"),
        ("01000..01999", "01067", "1067"),
        ("00-950", "00950", ""),
    ],
)
def test_postcodes_match_however_they_are_written(pattern, inside, outside):
    zone = Zone(postcodes=[postcode_pattern(pattern)])
    assert zone.fit(Destination("XX", postcode=inside))
    assert zone.fit(Destination("XX", postcode=outside)) is None


def test_each_kind_of_charge():
    rules = [
        rule(name="Collect", is_pickup=True),
        rule(name="Express", per_order=900, takes_bulky=False),
        rule(per_order=400, per_item=50, per_bulky_item=2000, free_from=5000),
    ]
    assert charges(rules, ["US"], Basket(4999, 3)) == [
        ("Standard", 550),
        ("Express", 900),
        ("Collect", 0),
    ]
    assert charges(rules, ["US"], Basket(5000, 3))[0] == ("Standard", 0)
    assert charges(rules, ["US"], Basket(5000, 3, 2)) == [("Standard", 4000), ("Collect", 0)]
    assert charges([rule(countries=["DE"])], ["US"]) == []


amounts = st.integers(0, 10**6)


@given(
    st.lists(
        st.builds(
            rule,
            name=st.sampled_from("AB"),
            countries=st.sampled_from([[], ["US"], ["US", "DE"], ["DE"]]),
            per_order=amounts,
            per_item=amounts,
            per_bulky_item=amounts,
            free_from=st.none() | amounts,
        )
    ),
    amounts,
    amounts,
    st.integers(1, 50),
)
def test_spending_more_never_costs_more_and_more_items_never_less(rules, total, more, items):
    plain, dearer, fuller = (
        dict(charges(rules, ["US"], basket))
        for basket in (
            Basket(total, items),
            Basket(total + more, items),
            Basket(total, items + 1, 1),
        )
    )
    assert set(plain) == {each.name for each in rules if each.countries != ["DE"]}
    assert all(0 <= dearer[name] <= plain[name] <= fuller[name] for name in plain)


def test_a_rule_is_added_tried_shown_to_shoppers_edited_and_deleted(shop, join, client):
    join()
    fields = {**RULE, "countries": "germany, AT", "per_order": "4.9", "free_from": "50"}
    client.post(f"{DELIVERY}new/", fields)
    page = client.get("/shops/a/").text
    for expected in ("Austria, Germany", "$4.90", "Free from $50.00", "2–4 working days"):
        assert expected in page
    for country, said in (("DE", "Standard: <b>$4.90"), ("FR", "No rule takes")):
        trial = {"country": country, "total": "49.99", "items": 1, "bulky_items": 0}
        assert said in client.get(DELIVERY, trial).text

    address = f"{DELIVERY}{shop.delivery_rules.get().id}/"
    form = client.get(address).context["form"]
    client.post(address, {**{each.name: each.value() or "" for each in form}, "name": "Post"})
    assert list(shop.delivery_rules.values_list("name", "countries", "per_order", "free_from")) == [
        ("Post", ["DE", "AT"], 490, 5000)
    ]
    client.post(address, {"delete": ""})
    assert not shop.delivery_rules.exists()


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"countries": "Narnia"}, "Narnia is not a country"),
        ({"towns": "Paris"}, "Name the country"),
        ({"postcodes": "10000-19999"}, "10000..19999"),
        ({"postcodes": "9..10"}, "is no range"),
        ({"postcodes": "1*2"}, "is not a postcode"),
        ({"per_order": "4.999"}, "USD has 2 decimal places"),
        ({"per_order": "-1"}, "greater than or equal to 0"),
        ({"per_order": "NaN"}, "Enter a number"),
        ({"min_days": 9}, "cannot be fewer"),
        ({"is_pickup": "on"}, "where orders are picked up"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(shop, join, client, fields, said):
    join()
    assert said in client.post(f"{DELIVERY}new/", {**RULE, **fields}).text
    assert not shop.delivery_rules.exists()
