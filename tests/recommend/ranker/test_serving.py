"""The ranker through commands and pages."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from activity.models import Event
from catalog.models import Listing
from recommend.live import live_recommender
from recommend.ranker import recommender
from runs.models import ModelVersion
from tests.recommend.listing import listed, made_up_words, visit
from tests.recommend.ranker.stores import catalog_of, random_steps, step, taste, trained

TITLES = ["Green tea", "Black tea", "Oak desk", "Oak chair", "Tin whistle"]


def open_store(operator, titles=TITLES):
    rows = [{"sku": n, "title": title, "price": 10} for n, title in enumerate(titles)]
    operator.catalog("a", rows)
    operator.train("search")
    return operator.product_ids("a")


def event(customer, sku, time="2024-05-01", kind="purchase"):
    return {"customer": customer, "shop": "a", "sku": sku, "time": time, "event": kind}


def reasons(client):
    return {each["title"]: each["reason"]["code"] for each in listed(client)}


def in_a_new_process(code):
    """What the code leaves in `answer`, and the modules that it loaded."""
    script = f"import django, json, sys; django.setup()\n{code}\n"
    script += "print(json.dumps([answer, list(sys.modules)]))"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=settings.ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_a_web_process_serves_the_network_in_numpy_alone(committing_operator):
    ids, chance = open_store(committing_operator, made_up_words(60)), random.Random(0)
    events = [
        event(n, n % 6 * 10 + sku, 1_700_000_000 + chance.randrange(10**6))
        for n in range(200)
        for sku in chance.sample(range(10), 4)
    ]
    committing_operator.load("events", events)
    committing_operator.train("recommend")
    assert live_recommender.get().network
    found, modules = in_a_new_process(
        "from django.test import Client\n"
        "client = Client(SERVER_NAME='localhost')\n"
        f"client.get('/products/{ids['21']}/'), client.get('/')\n"
        "answer = client.get('/api/v1/recommendations/?limit=4').json()['results']"
    )
    assert len({each["id"] for each in found} & {ids[str(n)] for n in range(20, 30)}) >= 3
    assert {"torch", "scipy", "sklearn", "pandas"}.isdisjoint(modules)


def test_with_little_data_the_blend_ranks_alone_and_torch_is_not_imported(committing_operator):
    open_store(committing_operator)
    committing_operator.load("events", [event(n, sku) for n in range(9) for sku in (0, 4)])
    facts, modules = in_a_new_process(
        "from recommend.training import RecommendTrainer as Trainer\n"
        "answer = Trainer().fit(Trainer.settings_type()).facts['ranker']"
    )
    assert facts["judges"]["blend"] == 1
    assert "torch" not in modules


def test_a_search_steers_the_next_page_and_says_so(operator, client, search):
    open_store(operator)
    operator.load("events", [event("x", 4)])
    operator.train("recommend")
    assert search("green") == ["Green tea"]
    assert list(reasons(client).items())[:2] == [
        ("Green tea", "searched"),
        ("Black tea", "searched"),
    ]


def test_a_search_of_long_ago_is_not_called_recent(operator, client, sign_in):
    open_store(operator)
    found = {
        "user": sign_in(),
        "listing": Listing.objects.get(title=TITLES[0]),
        "kind": Event.Kind.SEARCH,
    }
    Event.every_kind.create(**found, time=timezone.now() - timedelta(days=60))
    assert "searched" not in reasons(client).values()
    Event.every_kind.create(**found, time=timezone.now() - timedelta(days=6))
    assert reasons(client)["Black tea"] == "searched"


def test_absurd_times_and_none_fail_neither_the_run_nor_a_page(operator, client, sign_in):
    open_store(operator)
    operator.load("events", [event(n, sku) for n in "xyz" for sku in range(3)])
    operator.load("reviews", "customer,shop,sku,rating\nx,a,0,1\nu,a,2,5\nu,a,1,4\n")
    for each, year in zip(Event.objects.all(), (1, 1969, 1971, 2020, 2023, 9999), strict=False):
        Event.objects.filter(id=each.id).update(time=each.time.replace(year=year))
    assert operator.train("recommend").status == "promoted"
    for customer in "xyzu":
        sign_in(customer=customer)
        assert reasons(client)["Oak chair"] == "similar"


def test_an_event_of_a_listing_with_no_product_yet_is_passed_over(operator, client):
    open_store(operator)
    operator.load("events", [event("x", 0), event("x", 4), event("y", 4)])
    Listing.objects.filter(title=TITLES[0]).update(product=None)
    assert next(iter(reasons(client))) == "Tin whistle"
    assert operator.train("recommend").status == "promoted"


@pytest.mark.parametrize("kind", Event.Kind)
def test_a_store_with_one_kind_of_event_trains_and_serves(operator, client, sign_in, kind):
    open_store(operator)
    operator.load("events", [event(n, (n + sku) % 5) for n in range(40) for sku in (0, 1)])
    Event.objects.update(kind=kind)
    assert operator.train("recommend").status == "promoted"
    sign_in(customer="0")
    assert set(reasons(client)) >= set(TITLES[2:])


@pytest.mark.parametrize("fault", ["damaged", "of an earlier release"])
def test_without_a_usable_version_a_history_leads_on_by_text(operator, client, monkeypatch, fault):
    ids = open_store(operator)
    operator.load("events", [event(n, sku) for n in range(9) for sku in (0, 4)])
    operator.train("recommend")
    if fault == "damaged":
        default_storage.delete(f"{ModelVersion.objects.get(model='recommend').folder}/sales.npy")
    else:
        monkeypatch.setattr(recommender, "LAYOUT", recommender.LAYOUT + 1)
    visit(client, ids["0"])
    found = reasons(client)
    assert (found["Black tea"], found["Tin whistle"]) == ("similar", "popular")


def test_threads_that_share_a_taste_get_what_each_would_alone():
    catalog, ids = catalog_of(400, 5), np.arange(1, 401)
    model = trained(catalog, random_steps(300, 400, 50))

    def ask(shopper, turn):
        some = ids[turn::8]
        return shopper.of(some).tolist(), shopper.reasons(some), shopper.leads.values.tolist()

    def shopper():
        return taste(model, catalog.goods, *map(step, range(1, 99, 7)))

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as threads:
            shared = list(threads.map(ask, [shopper()] * 8, range(8)))
    finally:
        sys.setswitchinterval(usual)
    assert shared == [ask(shopper(), turn) for turn in range(8)]
