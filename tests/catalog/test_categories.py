import random
from collections import Counter

import pytest

from catalog.categories import category_tree, placing, refiling
from catalog.models import Category, Listing, ShopCategory
from runs.jobs import perform
from runs.models import Job
from tests.queries import counted_queries


@pytest.fixture
def upload(operator):
    def upload(shop, *paths):
        rows = [{"sku": f"s{p}", "title": f"In {p}", "price": 5, "category": p} for p in paths]
        assert not operator.catalog(shop, rows)["rejected"]

    return upload


@pytest.fixture
def shown(client):
    """Each category that shoppers see, with how many products it holds."""

    def shown():
        rows = {each["id"]: each for each in client.get("/api/v1/categories/").json()["results"]}

        def path(row):
            return (f"{path(rows[row['parent_id']])} > " if row["parent_id"] else "") + row["name"]

        counts = {id_: client.get(f"/api/v1/categories/{id_}/products/").json() for id_ in rows}
        return {path(row): len(counts[id_]["results"]) for id_, row in rows.items()}

    return shown


@pytest.fixture
def edit(client, sign_in):
    sign_in(admin=True)

    def edit(category, action, **typed):
        id_ = Category.objects.filter(name=category, is_signpost=False).earliest("id").id
        return client.post(f"/dashboard/categories/{id_}/{action}/", typed, follow=True).text

    return edit


LAPTOPS = [
    "Laptops",
    "Computers > Laptops",
    "computers/laptop",
    "Home > Computers & Tablets > LAPTOPS",
    "Electronics > Computers > Laptop Computers",
    "Default Category > Computers > Laptops > All Laptops",
]


@pytest.mark.parametrize("first", range(len(LAPTOPS)))
def test_names_for_one_thing_meet_whichever_comes_first(upload, first):
    for number, path in enumerate(LAPTOPS[first:] + LAPTOPS[:first]):
        upload(f"shop{number}", path)
    assert len(set(Listing.objects.values_list("product__category"))) == 1
    assert Listing.objects.first().category.name.startswith("Laptop")


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Default Category > Men > Tops", "mens > top", True),
        ("Clothing > Men > Shoes", "Men > Shoes", True),
        ("Beauty > Nails > Nail Polish", "nail polishes", True),
        ("Hats & Caps", "Caps and Hats", True),
        ("Décor", "DECOR", True),
        ("Men > Shoes", "Women > Shoes", False),
        ("Men > Shoes", "Shoes", False),
        ("Women > Running Shoes", "Running Shoes", False),
        ("Clothing > Accessories", "Accessories", False),
        ("Computers > Laptops", "Bags > Laptops", False),
        ("Toys > Laptops", "Laptops", False),
        ("Health > Tablets", "Tablets", False),
        ("Home > Accessories", "Accessories", False),
        ("Glass", "Glasses", False),
        ("Ages 3-6", "Ages 36", False),
        ("Books > C++", "Books > C#", False),
    ],
)
def test_only_sure_folds_are_made(upload, first, second, alike):
    upload("a", first)
    upload("b", second)
    ours, theirs = Listing.objects.values_list("category", flat=True)
    assert (ours == theirs) is alike


def test_noise_is_dropped_and_names_are_tidied(upload, shown):
    upload("a", "Uncategorized", "5322", "Home > Lamps", "Home > Women > USB HUBS")
    assert shown() == {"Home": 1, "Home > Lamps": 1, "Women": 1, "Women > USB Hubs": 1}


def test_new_categories_cost_no_query_each(upload):
    upload("a", "Warm up")
    with counted_queries() as queries:
        upload("a", *(f"Aisle {n % 30} > Shelf {n}" for n in range(300)))
    assert sum("category" in each["sql"].split("(")[0] for each in queries) < 30


def test_a_full_tree_stops_growing(upload, shown, monkeypatch):
    monkeypatch.setattr(placing, "MAX_CATEGORIES", 2)
    upload("a", "Garden > Hoses", "Garden > Rakes")
    assert shown() == {"Garden": 2, "Garden > Hoses": 1}


def test_a_rename_and_a_move_outlast_later_uploads(upload, shown, edit):
    upload("a", "Garden > Hoses")
    upload("b", "Outside")
    assert "Garden > Hoses" in shown()
    edit("Hoses", "rename", name="Watering")
    edit("Garden", "move", target="outside")
    expected = ["Outside", "Outside > Garden", "Outside > Garden > Watering"]
    assert sorted(shown()) == expected
    upload("a", "Garden > Hoses")
    upload("c", "Garden > Hoses > Reels")
    assert sorted(shown()) == [*expected, "Outside > Garden > Watering > Reels"]


def test_a_merge_joins_namesakes_and_keeps_addresses(upload, shown, edit, client):
    upload("a", "Yard > Hoses", "Yard > Rakes", "Yard")
    upload("b", "Garden > Hose")
    old = Category.objects.get(name="Hoses").id
    edit("Yard", "merge", target="Garden")
    upload("c", "Yard > Hoses")
    assert shown() == {"Garden": 5, "Garden > Hose": 3, "Garden > Rakes": 1}
    assert "In Garden &gt; Hose" in client.get(f"/categories/{old}/").text
    assert not Listing.objects.filter(product__category__is_signpost=True).exists()


def test_a_deleted_category_hands_its_contents_up_and_stays_gone(upload, shown, edit):
    upload("a", "Sale", "Sale > Garden > Deals", "Sale > Garden > Deals > Hoses")
    edit("Deals", "delete")
    edit("Sale", "delete")
    upload("b", "Sale", "Sale > Garden > Deals > Rakes")
    assert shown() == {"Garden": 3, "Garden > Hoses": 1, "Garden > Rakes": 1}


def test_a_shops_path_is_sent_elsewhere_in_batches(
    upload, shown, edit, client, operator, monkeypatch
):
    monkeypatch.setattr(refiling, "BATCH", 2)
    rows = [{"sku": n, "title": f"Grip {n}", "price": 5, "category": "Grips"} for n in range(5)]
    operator.catalog("a", rows)
    upload("b", "Grips")
    client.post("/dashboard/categories/add/", {"name": "Cycling"})
    mapping = ShopCategory.objects.get(shop__slug="a")
    page = client.post(
        f"/dashboard/categories/paths/{mapping.id}/?q=grip", {"target": "Cycling"}, follow=True
    )
    assert 'value="Cycling"' in page.text
    assert "still moving" in page.text
    perform(Job.objects.get(kind=refiling.REFILE.name).id)
    operator.catalog("a", [{**rows[0], "sku": "new"}])
    assert shown() == {"Cycling": 6, "Grips": 1}


@pytest.mark.parametrize(
    ("category", "action", "typed", "message"),
    [
        ("Garden", "move", {"target": "Garden > Hoses"}, "into itself"),
        ("Garden", "merge", {"target": "Garden"}, "into itself"),
        ("Garden", "merge", {"target": ""}, "Choose the category"),
        ("Garden", "merge", {"target": "Nowhere"}, "no category"),
        ("Garden", "merge", {"target": "Hoses"}, "whole path"),
        ("Garden", "rename", {"name": "cars"}, "already exists"),
        ("Garden", "rename", {"name": "A > B"}, "cannot hold"),
        ("Garden", "add", {"name": " "}, "needs a name"),
        ("Garden", "move", {"target": "Ninth"}, "at most 10 levels"),
    ],
)
def test_a_bad_edit_is_refused(upload, shown, edit, category, action, typed, message):
    upload("a", "Garden > Hoses", "Cars > Hoses", "A > B > C > D > E > F > G > H > Ninth")
    before = shown()
    assert message in edit(category, action, **typed)
    assert shown() == before


def test_only_the_operator_browses_and_edits_the_tree(upload, client, sign_in):
    upload("a", "Garden > Hoses", "Cars")
    garden = Category.objects.get(name="Garden").id
    sign_in(owns="a")
    actions = ("", "add/", "rename/", "move/", "merge/", "delete/")
    for path in ("", "paths/", "paths/1/", *(f"{garden}/{action}" for action in actions)):
        assert client.post(f"/dashboard/categories/{path}").status_code == 403
    sign_in(admin=True)
    assert "Garden &gt; Hoses</a>" in client.get("/dashboard/categories/?q=hose").text
    assert "1 listing here and below" in client.get(f"/dashboard/categories/{garden}/").text


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_lose_no_listing_and_leave_a_tree(upload, client, sign_in, seed):
    chance, names = random.Random(seed), ["Oak", "Elm", "Fir", "Ash"]
    sign_in(admin=True)
    for step in range(25):
        upload(f"shop{step % 2}", " > ".join(["Wood", *chance.sample(names, 3)]))
        tree = category_tree({}, with_empty=True)
        branch, target = chance.choices(list(tree.branches.values()), k=2)
        action = chance.choice(["rename", "move", "merge", "delete"]) if branch.parent else "add"
        typed = {"name": chance.choice(names), "target": target.path}
        client.post(f"/dashboard/categories/{branch.id}/{action}/", typed)

        tree = category_tree(Counter(Listing.objects.values_list("category", flat=True)))
        assert [each.products for each in tree.departments] == [Listing.objects.count()]
        assert len({each.path for each in tree.branches.values()}) == len(tree.branches)
        mapped = {(m.shop_id, m.path): m.category_id for m in ShopCategory.objects.all()}
        for listing in Listing.objects.all():
            assert listing.category_id == mapped[listing.shop_id, listing.category_path]
            assert listing.category_id in tree.branches
