"""Which products a word, a code or a SKU finds, and which it must not."""

import pytest

from catalog.models import Offer
from search.vocabulary import save_synonyms

CODED = """sku,title,brand,model,price,description
MH01-XS-Black,Hoodie,,,30,
PW-2161LAP,Arc laptop,Ostrivo,OA-7311S,500,
1042,Table lamp,,,20,
mug,Pink plate,,,5,
1,Mug HP-8368G,,HP-8368G,5,The HP-8368G holds tea.
TEE-RED-M,Polo,,,9,
iphone-13-case,Dome tent,,TV-9272T,90,
a,Mouse S,,OA-1000B,9,
c,Phone iPhone 13,,,700,
"""


@pytest.fixture
def asked(client):
    def asked(query):
        answer = client.get("/api/v1/search/", {"q": query}).json()
        titles = [each["title"] for each in answer["results"]]
        return titles, answer["corrections"], answer["unknown"]

    return asked


def test_the_letters_of_a_code_are_no_word_alone(operator, search, asked):
    operator.catalog("a", CODED)
    assert asked("tv laptop") == (["Arc laptop"], {}, ["tv"])
    assert search("tv") == search("hp") == []
    for query in ("hp 8368", "hp8368g", "HP-8368"):
        assert search(query)[0] == "Mug HP-8368G"
    save_synonyms("television, tv")
    assert search("television") == []
    operator.catalog("b", "sku,title,brand,price\n1,Printer 250,HP,80\n")
    assert (search("hp"), search("HP-8368")) == (["Printer 250"], ["Mug HP-8368G"])


def test_a_sku_finds_its_product_and_keeps_out_of_other_searches(operator, search):
    operator.catalog("a", CODED)
    expected = {
        **dict.fromkeys(["MH01", "mh01-xs-black", "MH01 XS Black", "MH01-XS-Pink"], "Hoodie"),
        **dict.fromkeys(["PW-2161LAP", "pw2161lap", "laptop PW-2161LAP"], "Arc laptop"),
        "1042": "Table lamp",
        "tee-red-m": "Polo",
        "mug": "Mug HP-8368G",
        "iphone 13": "Phone iPhone 13",
        "iphone13": "Phone iPhone 13",
    }
    assert {query: search(query) for query in expected} == {q: [t] for q, t in expected.items()}
    assert search("1") == search("black") == search("case") == []


def test_only_the_present_sku_of_a_published_offer_is_found(operator, search):
    row = {"handle": "hoodie", "title": "Hoodie", "option1 name": "Size", "option1 value": "M"}
    operator.catalog("a", [{**row, "variant sku": "AB-1001", "variant price": 30}])
    offer = Offer.objects.get()
    offer.listing.offers.create(shop=offer.shop, sku="CD-2002", price=1, unlisted="draft")
    operator.train("search")
    assert (search("AB-1001"), search("CD-2002")) == (["Hoodie"], [])
    operator.catalog("a", [{**row, "variant sku": "EF-3003", "variant price": 30}])
    assert (search("AB-1001"), search("EF-3003")) == ([], ["Hoodie"])


def test_a_code_that_no_product_has_finds_near_relatives_or_nothing(operator, asked):
    operator.catalog("a", CODED)
    for code in ("OA-7312S", "PW-2169LAP"):
        assert asked(code) == ([], {}, [code])
    assert asked("OA-7311B")[:2] == (["Arc laptop"], {})
    assert asked("hoodie PW-2169LAP")[:2] == (["Hoodie"], {})


def test_the_end_of_a_compound_comes_before_a_respelling(operator, asked, settings):
    settings.LANGUAGE_CODE = "de"
    found = {"schuh": "Laufschuhe", "schuhe": "Laufschuhe", "fahrräder": "Herrenfahrrad"}
    titles = ["Laufschuhe", "Herrenfahrrad", "Schutz", "Schule"]
    operator.catalog("a", [{"sku": each, "title": each, "price": 1} for each in titles])
    assert {query: asked(query) for query in found} == {q: ([t], {}, []) for q, t in found.items()}


def test_a_brand_that_the_store_lacks_stays_unknown(operator, asked):
    operator.catalog("a", "sku,title,price\n1,Bike bell,5\n2,Laptop,500\n3,Strydell boots,50\n")
    assert asked("dell laptop") == (["Laptop"], {}, ["dell"])
    assert asked("bike dell")[1] == {"dell": "bell"}
    assert asked("boots labtop")[1] == {"labtop": "laptop"}


def test_a_typo_is_forgiven_in_a_synonym_and_in_words_run_together(operator, asked):
    operator.catalog("a", "sku,title,price\n1,Laptop,500\n2,Light sensor,5\n")
    save_synonyms("notebook, laptop")
    assert asked("notebok") == (["Laptop"], {"notebok": "notebook"}, [])
    assert asked("noteb") == (["Laptop"], {}, [])
    assert asked("lightsesnor") == (["Light sensor"], {"lightsesnor": "light sensor"}, [])


def test_an_arabic_colour_is_found_in_the_feminine(operator, asked, settings):
    settings.LANGUAGE_CODE = "ar"
    operator.catalog("a", "sku,title,price\n1,قميص أحمر,5\n2,قميص أبيض,5\n3,بيض,1\n")
    assert asked("الحمراء") == (["قميص أحمر"], {}, [])
    assert asked("بيضاء") == (["قميص أبيض"], {}, [])


@pytest.fixture
def computers(operator):
    rows = [(f"Arc {n} laptop", "Laptops", 500 + n) for n in range(10)]
    rows += [("Laptop backpack", "Backpacks", 40), ("Steel kettle", "Kettles", 30)]
    rows += [("Go laptop pro", "Computers", 400)]
    operator.catalog("a", [{"sku": t, "title": t, "category": c, "price": p} for t, c, p in rows])


def test_accessories_stay_behind_the_things_themselves(computers, search):
    by_price = search("laptop", sort="price")
    assert (by_price[0], by_price[-1]) == ("Go laptop pro", "Laptop backpack")
    assert search("laptop under 450") == ["Go laptop pro"]
    assert search("laptop backpack under 450") == ["Laptop backpack"]


def test_the_kind_asked_for_comes_first_when_nothing_has_every_word(computers, search):
    for query in ("steel laptop", "laptop with steel"):
        assert search(query)[0].startswith("Arc")
    assert search("arc laptop kettle")[0] == "Steel kettle"


def test_a_lone_letter_belongs_to_the_word_before_it(operator, search, client):
    rows = [("Vitamin B-12", "Vitamins", "C"), ("Night serum with vitamin C", "Serums", "")]
    rows += [(f"Vitamin E cream {n}", "Creams", "") for n in range(3)]
    operator.catalog(
        "a",
        [{"sku": t, "title": t, "category": c, "description": d, "price": 5} for t, c, d in rows],
    )
    assert search("vitamin c")[0] == "Night serum with vitamin C"
    suggested = client.get("/api/v1/search/suggestions/", {"q": "vitamin c"}).json()
    assert suggested["results"][0]["title"] == "Night serum with vitamin C"
