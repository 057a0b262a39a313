import re
from itertools import combinations
from statistics import mean

import pytest

from core.charts import Point, bubble_chart
from recommend.collections.upkeep import queue_training_if_outgrown
from runs.models import Job, ModelRun
from runs.registry import Fitted
from runs.versions import live_versions, make_live, open_version, write_version
from tests.queries import counted_queries
from tests.recommend.kinds import KINDS, products

OWN_FACTS, OWN_ARRAYS = ("collections", "segments"), ("collection_", "audience_")

LETTERS = str.maketrans("0123456789", "qrstuvwxyz")


def train(operator):
    operator.train("search")
    assert operator.train("recommend").status == "promoted"


@pytest.fixture
def store(operator):
    """It has no events."""
    operator.catalog("a", products())
    train(operator)


def collections(client):
    return {each["name"]: each for each in client.get("/api/v1/collections/").json()["results"]}


def cards(client, collection):
    address = f"/api/v1/collections/{collection['id']}/products/"
    return client.get(address, {"limit": 100}).json()["results"]


def test_a_store_with_no_events_has_collections_named_in_the_shops_words(store, client):
    found = collections(client)
    assert set(found) == set(KINDS.values())
    for name, collection in found.items():
        assert collection["products"] == 12
        shown = cards(client, collection)
        assert shown
        assert all(name in card["title"] for card in shown)
        assert "in_collection" in {card["reason"]["code"] for card in shown}


@pytest.mark.parametrize(
    ("language", "title", "names"),
    [
        ("ar", "{kind} من {maker}", ["غلاية كهربائية", "خيمة رحلات", "طلاء أظافر"]),
        ("en", "{maker} {kind}", ["غلاية كهربائية", "خيمة رحلات", "طلاء أظافر"]),
        ("ru", "{kind} для дома {maker}", ["Чайники", "Палатки туристические", "Ёлки"]),
        ("fr", "{kind} {maker}", ["Crème hydratante", "Théière", "Sac à dos"]),
        ("en", "{maker} {kind}", ["电热水壶", "露营帐篷", "指甲油"]),
        ("en", "{maker} {kind}", ["बिजली केतली", "तंबू", "नेल पॉलिश"]),
    ],
)
def test_names_keep_their_spelling_in_any_script(
    operator, client, settings, language, title, names
):
    settings.LANGUAGE_CODE = language
    operator.catalog("a", products(dict(enumerate(names)), title=title))
    train(operator)
    assert set(collections(client)) == set(names)


def test_descriptions_name_what_titles_do_not(operator, client):
    rows = [
        {**row, "title": row["sku"][-2:] + "9", "description": row["title"]} for row in products()
    ]
    operator.catalog("a", rows)
    train(operator)
    assert set(collections(client)) >= set(KINDS.values())


def test_a_larger_catalog_has_more_collections_with_distinct_names(operator, client):
    kinds = {f"k{a}{b}": f"{a}ora{b} {b}imu{a}" for a in "bcdfg" for b in "klmn"}
    operator.catalog("a", products(kinds, each=30))
    train(operator)
    assert set(collections(client)) == set(kinds.values())


def test_a_collection_keeps_its_address_as_others_come_and_go(store, operator, client):
    before = collections(client)
    operator.catalog("b", products({"rug": "Wool Rugs"}, each=30))
    operator.catalog("a", [{**row, "stock": 0} for row in products({"tent": KINDS["tent"]})])
    train(operator)
    after = collections(client)
    gone = before.pop("Camping Tents")
    assert {name: after[name]["url"] for name in before} == {n: c["url"] for n, c in before.items()}
    assert after["Wool Rugs"]["id"] > len(KINDS)
    assert client.get(gone["url"]).url == "/collections/"
    assert client.get(f"/api/v1/collections/{gone['id']}/products/").status_code == 404


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_new_product_joins_its_nearest_collection_or_none(store, operator, client, is_indexed):
    operator.catalog("b", "sku,title,price\n1,Zephyr camping tent,9\n2,Oak bookcase,9\n")
    if is_indexed:
        operator.train("search")
    found = collections(client)
    assert sum(each["products"] for each in found.values()) == 49
    assert "Zephyr camping tent" in [
        card["title"] for card in cards(client, found["Camping Tents"])
    ]


def test_what_is_sold_out_leaves_its_collection(store, operator, client):
    sold = products({"tent": KINDS["tent"]}) + products({"kettle": KINDS["kettle"]}, each=9)
    operator.catalog("a", [{**row, "stock": 0} for row in sold])
    found = collections(client)
    assert "Camping Tents" not in found
    assert (
        len(cards(client, found["Electric Kettles"])) == found["Electric Kettles"]["products"] == 3
    )


def test_the_home_page_leads_a_stranger_to_collections_with_no_query_of_its_own(store, client):
    tents = collections(client)["Camping Tents"]
    client.get("/")
    with counted_queries() as queries:
        assert f'href="{tents["url"]}"' in client.get("/").text
    assert sum('FROM "catalog_product"' in each["sql"] for each in queries) == 1  # for the cards
    assert f'href="{tents["url"]}"' in client.get("/collections/").text
    with counted_queries() as queries:
        page = client.get(tents["url"]).text
    assert len(queries) <= 8
    assert "Like others in this collection" in page
    client.get(cards(client, tents)[0]["url"])
    assert tents["url"] not in client.get("/").text


def test_pages_of_a_collection_repeat_nothing(operator, client):
    rows = products(each=40, title="{maker} {kind}")
    operator.catalog(
        "a",
        [
            {**row, "title": f"{n:03} {row['title']}".translate(LETTERS)}
            for n, row in enumerate(rows)
        ],
    )
    train(operator)
    url = collections(client)["Nail Polish"]["url"]
    first, second = (
        set(re.findall(r'id="card-(\d+)"', client.get(url, {"page": page}).text)) for page in (1, 2)
    )
    assert len(first) == 24
    assert second
    assert not first & second
    assert client.get(url, {"page": 99}).url == f"{url}?page=2"
    assert {client.get(url, {"page": odd}).status_code for odd in ("²", "\0", "9" * 99)} == {200}
    assert client.get(f"/collections/{10**30}/").status_code == 404


@pytest.mark.parametrize(
    "titles",
    [
        ["Mug"],
        ["Mug"] * 30,
        ["!!!"] * 30,
        list(map(str, range(5000, 5030))),
        ["Red mug", "Mug"] * 9,
    ],
    ids=["one", "identical", "no words", "numbers", "one word"],
)
def test_an_odd_store_trains_and_has_no_collections(operator, client, sign_in, titles):
    operator.catalog("a", [{"sku": n, "title": each, "price": 5} for n, each in enumerate(titles)])
    train(operator)
    assert collections(client) == {}
    assert "All collections" not in client.get("/").text
    sign_in(admin=True)
    for path in ("/collections/", "/dashboard/collections/"):
        assert "There are no collections yet" in client.get(path).text


def test_a_version_from_before_collections_opens_quietly(store, operator, client, caplog):
    live = live_versions.get()["recommend"]
    fitted = open_version(live)
    facts = {name: fact for name, fact in fitted.facts.items() if name not in OWN_FACTS}
    arrays = {name: it for name, it in fitted.arrays.items() if not name.startswith(OWN_ARRAYS)}
    run = ModelRun.objects.create(model="recommend", job=live.run.job)
    make_live(write_version(run, Fitted(arrays, facts)))
    caplog.clear()
    assert collections(client) == {}
    assert client.get("/").status_code == 200
    assert not caplog.records


def test_training_is_queued_after_the_first_uploads_and_when_the_catalog_doubles(operator):
    def is_queued():
        queue_training_if_outgrown()
        return Job.objects.filter(kind="train", status="queued").update(status="done") == 1

    operator.catalog("a", products(each=1))
    assert not is_queued()
    operator.catalog("a", products())
    assert is_queued()
    operator.train("recommend")
    operator.catalog("a", products(each=20))
    assert not is_queued()
    operator.catalog("a", products(each=24))
    assert is_queued()
    ModelRun.objects.filter(model="recommend").update(status="failed")
    assert not is_queued()


def test_the_dashboard_plots_and_lists_each_collection(store, client, sign_in):
    sign_in(admin=True)
    page = client.get("/dashboard/collections/").text
    assert sorted(re.findall(r"<text [^>]*>([^<]*)</text>", page)) == sorted(KINDS.values())
    assert all(f"<bdi>{name}</bdi></a>" in page for name in KINDS.values())


def test_collections_with_like_words_lie_close_on_the_map(operator, client, sign_in):
    kinds = {f"{a}{b}": f"{a}ora {a}ux {a}{b}imu {a}{b}ela" for a in "bcd" for b in "klm"}
    operator.catalog("a", products(kinds, each=20, title="{maker} {kind}"))
    train(operator)
    sign_in(admin=True)
    labels = re.findall(
        r'<text x="(\d+)" y="(\d+)">(\w)', client.get("/dashboard/collections/").text
    )
    places = {complex(int(x), int(y)): family for x, y, family in labels}
    assert len(places) == len(kinds)
    apart = {True: [], False: []}
    for one, other in combinations(places, 2):
        apart[places[one] == places[other]].append(abs(one - other))
    assert mean(apart[True]) < 0.6 * mean(apart[False])


def test_bubbles_on_one_spot_are_moved_apart():
    chart = bubble_chart([Point(1, 1, 1 + n, "Kettles", "") for n in range(60)])
    circles = [(complex(int(it.x), int(it.y)), int(it.radius)) for it in chart.bubbles]
    assert all(abs(a - b) > r + s for (a, r), (b, s) in combinations(circles, 2))
    assert circles[59][1] == pytest.approx(2 * circles[14][1], abs=1)  # four times the area
