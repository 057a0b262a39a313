"""What a query finds, on indexes built in memory."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.index import GONE, Index, ProductText, SearchSettings
from search.indexing import postings_in_memory
from search.query import find
from search.words import words


class Store:
    """Each product is a title, or a title with its other texts."""

    def __init__(self, *products, language="en"):
        rows = [(each,) if isinstance(each, str) else each for each in products]
        self.titles = [row[0] for row in rows]
        settings = SearchSettings(language=language)
        texts = [ProductText(id_, *row) for id_, row in enumerate(rows)]
        self.index = Index(
            settings, [postings_in_memory(texts, settings)], np.zeros(len(rows), int)
        )

    def __call__(self, query, **options):
        ids = find(self.index, query, **options).scores.best(100).ids
        return [self.titles[id_] for id_ in ids]

    def holding(self, phrase):
        return [self.titles[id_] for id_ in self.index.holding(words(phrase))]


def many(title, count=12):
    return [f"{title} no. {number}" for number in range(100, 100 + count)]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "1/2 in. pipe", "0.5 inch pipe"),
        ("en", '1-1/2" pipe', "1½ inches pipe"),
        ("en", "1 1/2in pipe", "1.50 in pipe"),
        ("en", ".5 Gallons", "0.5gal"),
        ("en", "1,5 l", "1.5 Liters"),
        ("en", "1,000 W", "1000 watts"),
        ("en", "6' x 4'", "6 ft. 4 feet"),
        ("en", "two-pack", "2 pk"),
        ("en", "3in1", "3-in-1"),
        ("en", "Ｃａｆé™", "cafe"),
        ("de", "1.000 Gramm", "1000 g"),
        ("de", "0,750 l", "0.75 Liter"),
        ("de", "Größe", "GROSSE"),
        ("fr", "l’œuf", "oeuf"),
        ("tr", "IŞIK İnce", "ışık ince"),
        ("ru", "ёлка 8 ГБ", "елка 8gb"),
        ("ar", "٢٥٦ جيجا", "256 GB"),
        ("ar", "إضـــاءَة", "اضاءه"),
        ("ckb", "کتێبی ۱۲", "كتيبي 12"),
        ("ckb", "جامه\u200cدان", "جامەدان"),
        ("ku", "çêlek şîr", "celek sir"),
    ],
)
def test_two_spellings_are_the_same_words(language, one, other):
    assert words(one, language) == words(other, language) != []


def test_what_differs_stays_different():
    assert words("чай мой") == ["чай", "мой"]
    assert words("किताब कातिब") == ["किताब", "कातिब"]
    assert words("8/256 GB, sizes 1,2,3") == ["8", "256", "gb", "sizes", "1", "2", "3"]
    assert words("12/2, 3/2 or 1/4-1/2") == ["12", "2", "3", "2", "0.25", "0.5"]
    assert words("i5,8GB") == words("i5 8 GB")
    assert words("iPhone X 64GB") == ["iphone", "x", "64", "gb"]
    assert words("thé vert", "fr") == ["the", "vert"]


@pytest.mark.parametrize(
    ("language", "title", "query"),
    [
        ("en", "Chef's knife", "knives"),
        ("en", "Smart TV", "tvs"),
        ("pt-br", "Cartão de memória", "cartoes"),
        ("es", "Lápiz azul", "lapices azules"),
        ("de", "Rote Lampe", "roten Lampen"),
        ("fr", "Cheval à bascule", "chevaux"),
        ("tr", "Gözlük", "gözlükler"),
        ("ru", "Красный чайник", "красные чайники"),
        ("ru", "Синий шкаф", "синего шкафа"),
        ("ru", "Чехол Apple Watch", "watches"),
        ("ar", "ساعة ذكية", "الساعات الذكية"),
        ("ar", "كاميرا", "الكاميرات"),
        ("ar", "فستان أحمر", "الفستان الاحمر"),
        ("ar", "ألعاب أطفال", "الألعاب للأطفال"),
        ("ar", "سماعة Sony Headphone", "headphones"),
        ("en", "الهاتف", "هاتف"),
        ("ckb", "کتێب", "کتێبەکان"),
        ("hi", "किताब", "किताबें"),
        ("th", "หูฟังไร้สาย", "หูฟัง"),
        ("xx", "Lamp", "LAMP"),
    ],
)
def test_a_word_is_found_in_its_other_forms_without_respelling(language, title, query):
    store = Store(title, "Other", language=language)
    found = find(store.index, query, exact=True)
    assert (found.scores.ids.tolist(), found.unknown) == ([0], ())


def test_arabic_nouns_keep_their_first_letter():
    store = Store("فستان", "بستان", "وسادة", "قميص سادة", "بالونات", language="ar")
    assert [store(query) for query in ("فستان", "الوسادة", "بالون")] == [
        ["فستان"],
        ["وسادة"],
        ["بالونات"],
    ]


def test_stemming_is_that_of_the_store():
    assert Store("Lampe", language="en")("lampen", exact=True) == []


def test_chinese_characters_count_when_adjacent():
    store = Store("手表 机械", "无线蓝牙耳机", "智能手机", "机器人 耳环 无 线", language="zh-hans")
    assert store("手机") == ["智能手机"]
    assert store("无线耳机")[0] == "无线蓝牙耳机"


def test_a_word_that_the_catalog_has_is_not_respelled():
    store = Store("Tin mug", "USB cable", *many("Blue jug", 40), *many("Oak table", 40))
    assert (store("mug"), store("cable")) == (["Tin mug"], ["USB cable"])
    assert find(store.index, "blue mug").corrections == {}


def test_a_correction_is_reported_as_typed_and_has_a_way_back():
    store = Store("Wireless headphones", "Wireless mouse")
    found = find(store.index, "wireless Hédphones Zzyzx")
    assert (found.corrections, found.unknown) == ({"Hédphones": "headphones"}, ("Zzyzx",))
    assert found.scores.ids.tolist() == [0]
    found = find(store.index, "Hedphones", exact=True)
    assert (len(found.scores.ids), found.corrections, found.unknown) == (0, {}, ("Hedphones",))


def test_a_typo_is_read_by_the_rest_of_the_query():
    store = Store("Garden hose", *many("Smart home", 3), *many("Filler", 50))
    assert find(store.index, "garden hoxe").corrections == {"hoxe": "hose"}
    assert find(store.index, "smart hoxe").corrections == {"hoxe": "home"}


def test_a_word_is_not_respelled_beyond_belief():
    store = Store("Plant", "Pan", "Mortise receptacle")
    assert store("piano") == []
    assert store("receptical") == ["Mortise receptacle"]


def test_a_sellers_typo_does_not_hide_the_rest():
    store = Store("Flourescent tube", *many("Fluorescent lamp", 25))
    assert store("flourescent")[0] == "Flourescent tube"
    assert len(store("flourescent")) == 26
    assert store("flourescent", exact=True) == ["Flourescent tube"]


def test_parts_of_words():
    store = Store("Headphones", "Smartwatches", "Watch", "Smart plug", "Portable fan", "Table")
    assert store("headph") == store("headph", exact=True) == ["Headphones"]
    assert find(store.index, "headph").corrections == {}
    assert store("watch") == ["Watch", "Smartwatches"]
    assert store("table") == ["Table"]
    assert Store("Smartwatch")("watch") == ["Smartwatch"]


def test_a_split_word_finds_all_of_very_many(monkeypatch):
    monkeypatch.setattr("search.interpreting._MOST_TITLES_READ", 3)
    assert len(Store(*many("Bath tub"))("bathtub")) == 12


def test_joined_and_split_words():
    store = Store("Carpet", "Pet seat for a car", "T-shirt", "Plugin hub", "Bath tub", "Bathtub")
    assert store("carpet") == ["Carpet"]
    assert store("seatcar") == ["Pet seat for a car"]
    assert store("tshirt") == ["T-shirt"]
    assert store("plug in") == ["Plugin hub"]
    assert sorted(store("bathtub")) == sorted(store("bath tub")) == ["Bath tub", "Bathtub"]


CODED = Store(
    "Case for WH-1000XM4",
    "Sony WH-1000XM4 wireless noise cancelling headphones",
    "Sony WH-1000XM5 headphones, 4 colours",
    ("Galaxy phone", "Samsung ; SM-A515F"),
    ("Drill", "0 601 9H2 100"),
    ("Pen", "4006381333931"),
    ("Cola", "0049000028911"),
    "Bolt 125 mm",
    "Paper A4",
    "Paper, 4 reams",
)


@pytest.mark.parametrize("query", ["WH-1000XM4", "wh1000xm4", "wh 1000 xm4", "WH.1000-XM/4"])
def test_a_code_finds_its_product_and_then_what_is_made_for_it(query):
    assert CODED(query) == [CODED.titles[1], CODED.titles[0]]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("sma515f", "Galaxy phone"),
        ("samsung sm a515 f", "Galaxy phone"),
        ("06019h2100", "Drill"),
        ("4 006381 333931", "Pen"),
        ("04006381333931", "Pen"),
        ("049000028911", "Cola"),
        ("49000028911", "Cola"),
        ("0-49000-02891-1", "Cola"),
        ("a4 paper", "Paper A4"),
    ],
)
def test_codes_and_barcodes_match_however_they_are_written(query, title):
    assert CODED(query) == [title]


def test_one_sellers_code_does_not_bind_ordinary_words():
    store = Store("Bulb LED60", "LED bulb, 60 W", "Vitamin C tablets 500 mg")
    assert sorted(store("led 60")) == ["Bulb LED60", "LED bulb, 60 W"]
    assert store.holding("vitamin c 500 mg") == ["Vitamin C tablets 500 mg"]


def test_a_is_a_word_unless_it_is_the_article():
    store = Store("Vitamin A", "Vitamin E", "Laptop stand")
    assert store("vitamin a") == ["Vitamin A"]
    assert store("vitamin e") == ["Vitamin E"]
    assert store("a stand for a laptop") == ["Laptop stand"]
    assert len(store("a vitamin")) == 2


def test_numbers_are_not_forgiven():
    assert CODED("4006381333932") == CODED("12.5") == []


def test_enough_whole_matches_leave_out_the_partial_ones():
    store = Store(*many("Big red mug"), "Big red plate", "Big blue mug")
    assert sorted(store("red big mugs")) == many("Big red mug")
    assert len(store("red big mugs", weakest_share=0)) == 14


def test_without_a_whole_match_the_best_partial_ones_are_shown():
    store = Store(*many("Oak kitchen table"), *many("Round mirror"), "Sofa")
    assert sorted(store("round oak kitchen table")) == many("Oak kitchen table")


def test_a_mention_in_a_description_counts_only_when_there_is_little_else():
    bag = ("Bag", "", "", "", "Fits a laptop")
    assert Store("Laptop", bag)("laptop") == ["Laptop", "Bag"]
    assert "Bag" not in Store(*many("Laptop"), bag)("laptop")


def test_the_thing_itself_comes_before_its_accessories():
    store = Store(
        ("Laptop bag", "", "Computers > Laptop bags"),
        ("Stand for a laptop", "", "Computers > Accessories"),
        ("HP Pavilion 15, silver", "HP", "Computers > Laptops"),
    )
    assert store("laptop")[0] == "HP Pavilion 15, silver"
    assert store("laptop bag") == ["Laptop bag"]


def test_a_number_belongs_with_its_unit():
    store = Store("Phone 16 GB 8 core", "Phone 8GB", ("Tablet", "", "", "Memory 8 GB"))
    assert store("8 gb") == ["Phone 8GB", "Tablet"]


def test_holding_looks_at_names_only_and_keeps_numbers_with_their_units():
    store = Store(
        "HP 16 GB 8 core i7, 5 ports",
        ("Laptop 8GB i5-1135G7", "HP"),
        ("Sleeve", "", "HP", "Fits HP 8 GB", "For an HP with 8 GB"),
    )
    assert store.holding("8 gb") == store.holding("i5") == ["Laptop 8GB i5-1135G7"]
    assert store.holding("hp") == store.titles[:2]
    assert store.holding("hp laptops 8 gigabytes") == ["Laptop 8GB i5-1135G7"]
    assert store.holding("") == store.holding("dell") == []


def test_only_the_present_text_of_what_is_for_sale_counts():
    settings = SearchSettings()
    base = [ProductText(id_, "Oak table 2 m") for id_ in range(3)]
    segments = [postings_in_memory(each, settings) for each in (base, [ProductText(0, "Oak bed")])]
    index = Index(settings, segments, np.array([1, GONE, 0]))
    assert find(index, "oak").scores.ids.tolist() == index.holding(["oak"]).tolist() == [0, 2]
    assert find(index, "tabel").scores.ids.tolist() == index.holding(["2", "m"]).tolist() == [2]


def test_synonyms_find_each_others_products():
    store = Store("Sofa", "Couch", "PS5 console", "PlayStation 5 pad", "Hard disk", "HDD", "Disk")
    synonyms = [("sofa", "Couches"), ("ps5", "playstation 5"), ("HDD", "hard disk"), ("", "the")]
    assert store("sofas", synonyms=synonyms) == ["Sofa", "Couch"]
    assert store("sofas") == ["Sofa"]
    assert store("cuoch", synonyms=synonyms) == ["Couch", "Sofa"]
    for query in ("ps5", "playstation 5"):
        assert sorted(store(query, synonyms=synonyms)) == ["PS5 console", "PlayStation 5 pad"]
    for query in ("hdd", "hard disks"):
        assert sorted(store(query, synonyms=synonyms)) == ["HDD", "Hard disk"]


AWKWARD = [*CODED.titles, "00000000", "1/2", "in", "soni", "ال", *"0x耳机िﷺ²٣\0\ud800"]


@given(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5)), st.sampled_from(["", " ", "."]))
def test_any_query_gives_ascending_ids_with_positive_scores(parts, between):
    ids, scores = find(CODED.index, between.join(parts)).scores
    assert (np.diff(ids) > 0).all()
    assert (scores > 0).all()
    assert np.isfinite(scores).all()


def test_an_empty_store_finds_nothing():
    assert Store()("lamp 8 gb wh-1000") == Store("")("lamp") == []


def test_it_is_told_when_no_product_has_all_the_words():
    index = Store("Oak table 2 m", "Pine bed 3 m", "Pine shelf 2 kg").index
    partial = {"oak table": False, "oak zzyzx": False, "oak bed": True, "pine 2 m": True}
    assert {query: find(index, query).is_partial for query in partial} == partial
