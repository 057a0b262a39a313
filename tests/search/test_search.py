import random

import pytest

from catalog.models import Listing
from runs.models import Job, ModelRun, ModelVersion
from search import upkeep
from search.live import live_catalog

CATALOG = [
    {"title": "Cordless drill 18 V", "brand": "Torquo", "barcode": "4006381333931"},
    {"title": "Drill bits, 12 inch", "description": "Fits any chuck."},
    {"title": "Wireless headphones", "Colour": "Turquoise", "category": "Audio > Personal"},
    {"title": "Garden hose", "description": "Keep away from a drill."},
    {"title": "Bath tub"},
    {"title": "Flashlight"},
    {"title": "Crème brûlée torch", "model": "CB-450X"},
    {"title": "Чайник электрический"},
    {"title": "无线耳机"},
]


def load(operator, rows, shop="a"):
    operator.catalog(shop, [{"sku": row["title"], "price": 10, **row} for row in rows])


@pytest.fixture(params=["stored index", "overlay", "updated by the import", "no model"])
def catalog(request, operator, search, monkeypatch):
    if request.param in ("overlay", "updated by the import"):
        load(operator, [{"title": "Older thing"}])
        operator.train("search")
    if request.param == "updated by the import":
        monkeypatch.setattr(upkeep, "MOST_CHANGES", 5)
    load(operator, CATALOG)
    if request.param == "stored index":
        operator.train("search")


QUERIES = {
    "DRILLS cordless": "Cordless drill 18 V",
    "18volt": "Cordless drill 18 V",
    "torquo": "Cordless drill 18 V",
    "4006381333931": "Cordless drill 18 V",
    '12" drill': "Drill bits, 12 inch",
    "chuck": "Drill bits, 12 inch",
    "turquoise": "Wireless headphones",
    "audio": "Wireless headphones",
    "wirless hedphones": "Wireless headphones",
    "bathtub": "Bath tub",
    "flash light": "Flashlight",
    "creme brulee": "Crème brûlée torch",
    "cb450x": "Crème brûlée torch",
    "ЧАЙНИК": "Чайник электрический",
    "耳机": "无线耳机",
}


def test_queries_find_their_product_first(catalog, search):
    assert {query: search(query)[:1] for query in QUERIES} == {q: [t] for q, t in QUERIES.items()}


def test_a_title_counts_for_more_than_a_description(catalog, search):
    assert search("drill")[-1] == "Garden hose"


def test_queries_with_nothing_to_match_find_nothing(catalog, search):
    for query in ("", "   ", "the", "zzzzqqq", "'; DROP TABLE--", "%_*", "²"):
        assert search(query) == []


def test_a_correction_is_reported(catalog, client):
    assert client.get("/api/v1/search/?q=gardn").json()["corrections"] == {"gardn": "garden"}
    assert "“<b>garden</b>”" in client.get("/search/?q=gardn").text


def test_changes_show_at_once_without_training(catalog, operator, search):
    assert search("hose") == ["Garden hose"]
    operator.catalog("a", "sku,title\nGarden hose,Lawn sprinkler\n")
    operator.catalog("a", "sku,price\nFlashlight,<clear>\n")
    assert (search("hose"), search("sprinkler"), search("flashlight")) == (
        [],
        ["Lawn sprinkler"],
        [],
    )


def test_each_rewording_replaces_the_last_across_overlay_segments(operator, search):
    chance, titles = random.Random(0), {}
    for _ in range(20):
        changed = {
            sku: f"{chance.choice(['oak', 'tin'])} {sku}"
            for sku in chance.sample(range(9), chance.randint(1, 3))
        }
        operator.catalog(
            "a", [{"sku": sku, "title": title, "price": 1} for sku, title in changed.items()]
        )
        titles |= changed
        assert sorted(search("oak")) == sorted(title for title in titles.values() if "oak" in title)
        assert len(live_catalog.get().segments) <= 5


def test_a_new_brand_is_not_corrected_into_an_old_one(catalog, operator, search):
    load(operator, [{"title": "Torqua sander"}], "b")
    assert search("torqua")[0] == "Torqua sander"


def test_similar_products_share_words_and_never_include_the_product(catalog, operator, client):
    drill = operator.product_ids("a")["Cordless drill 18 V"]
    results = client.get(f"/api/v1/products/{drill}/similar/").json()["results"]
    assert results[0]["title"] == "Drill bits, 12 inch"
    assert drill not in [result["id"] for result in results]


def test_the_run_scores_search_beside_plain_tf_idf(operator):
    colours, things = ("crimson", "yellow", "purple", "silver", "orange"), "kettle pillow jacket"
    sizes = ("narrow", "medium", "double")
    titles = [f"{size} {c} {thing}" for size in sizes for c in colours for thing in things.split()]
    load(operator, [{"title": title} for title in titles])
    run = operator.train("search")
    assert (run.status, run.data_size) == ("promoted", {"products": 45})
    assert run.score > 0.95 > run.baseline_score


def test_a_damaged_version_leaves_search_working_and_is_rebuilt(operator, search, settings):
    load(operator, CATALOG)
    operator.train("search")
    (settings.MEDIA_ROOT / ModelVersion.objects.get().folder / "postings_ids.npy").write_bytes(b"x")
    assert search("hose") == ["Garden hose"]
    upkeep.queue_rebuild_if_due()
    assert Job.objects.get(status="queued").arguments["models"] == ["search"]


def test_the_tick_queues_a_rebuild_only_once_much_has_changed(operator, monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_REWORDINGS", 9)
    load(operator, CATALOG[:8])
    upkeep.queue_rebuild_if_due()
    assert not Job.objects.exists()
    load(operator, CATALOG)
    upkeep.queue_rebuild_if_due()
    upkeep.queue_rebuild_if_due()
    assert Job.objects.count() == 1


@pytest.fixture
def all_imports_are_large(monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_CHANGES", 1)


def test_a_large_import_publishes_the_index_and_leaves_the_rest_to_the_tick(
    operator, all_imports_are_large
):
    load(operator, CATALOG)
    run = ModelRun.objects.get()
    assert (run.status, run.data_size, run.score) == ("promoted", {"products": 9}, None)
    assert len(live_catalog.get().segments) == 1

    upkeep.queue_rebuild_if_due()
    assert Job.objects.filter(status="queued").delete()[0] == 1
    operator.train("search")
    upkeep.queue_rebuild_if_due()
    assert not Job.objects.filter(status="queued").exists()


def test_a_process_takes_an_index_published_this_second_rather_than_build_its_own(
    operator, all_imports_are_large, monkeypatch
):
    monkeypatch.setattr("search.live._MANY_CHANGES", 1)
    live_catalog.get()
    load(operator, CATALOG)
    upkeep.live_versions.get().clear()  # as in a process that last looked before the import
    assert len(live_catalog.get().segments) == 1


def test_a_large_import_keeps_similar_products_unless_they_were_reworded(
    operator, client, search, all_imports_are_large
):
    def most_like(sku):
        answer = client.get(f"/api/v1/products/{ids[sku]}/similar/").json()
        return answer["results"][0]["title"]

    titles = ["Oak table", "Oak chair", "Tin mug", "Tin jug", "Wool hat"]
    load(operator, [{"title": title} for title in titles])
    ids = operator.product_ids("a")
    operator.train("search")
    operator.catalog("a", "sku,title\nTin mug,Wool scarf\n")
    operator.catalog("a", "sku,price\nWool hat,<clear>\nTin jug,11\n")
    operator.catalog("a", "sku,price\nWool hat,12\n")

    catalog = live_catalog.get()
    assert len(catalog.segments) == 1
    assert catalog.base.similar.row(ids["Oak table"]).ids.tolist() == [ids["Oak chair"]]
    assert (most_like("Oak table"), most_like("Tin mug")) == ("Oak chair", "Wool hat")
    assert (search("tin"), sorted(search("wool"))) == (["Tin jug"], ["Wool hat", "Wool scarf"])


def test_an_import_whose_indexing_fails_is_still_found(
    operator, search, all_imports_are_large, monkeypatch
):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("runs.lifecycle.write_version", full_disk)
    load(operator, CATALOG)
    assert ModelRun.objects.get().status == "interrupted"
    assert search("hose") == ["Garden hose"]


def test_a_version_in_an_older_layout_is_rebuilt(operator, search):
    load(operator, CATALOG)
    operator.train("search")
    version = ModelVersion.objects.get()
    del version.checksums["terms.npy"]
    version.save()
    assert search("hose") == ["Garden hose"]
    upkeep.queue_rebuild_if_due()
    assert Job.objects.get(status="queued").arguments["models"] == ["search"]


def test_a_product_is_found_by_its_published_variants_only(operator, search):
    load(operator, [{"title": "Shirt"}, {"title": "Hat"}])
    shirt = Listing.objects.get(title="Shirt")
    for colour, title, barcode, unlisted in (
        ("Turquoise", "Lagoon edition", "4006381333931", ""),
        ("Magenta", "Secret prototype", "5901234123457", "draft"),
    ):
        shirt.offers.create(
            shop=shirt.shop,
            price=1000,
            options={"Colour": colour},
            title=title,
            barcode=barcode,
            unlisted=unlisted,
        )
    assert [search(query) for query in ("turquoise", "lagoon", "4006381333931")] == [["Shirt"]] * 3
    assert [search(query) for query in ("magenta", "prototype", "5901234123457")] == [[]] * 3


def test_what_the_store_lacks_is_not_respelled_into_something_else(operator, client):
    load(operator, [{"title": "Bucket hat", "model": "AD-20"}, {"title": "Phone Max"}])
    for query in ("jacket", "dad", "phone 5000 mAh"):
        assert client.get("/api/v1/search/", {"q": query}).json()["corrections"] == {}
