"""The signals on a run's page."""

import json
import re

import pytest


@pytest.fixture
def run(operator, sign_in):
    operator.catalog("a", [{"sku": n, "title": f"Mug number {n}", "price": 5} for n in range(5)])
    sign_in(admin=True)
    return operator.train("recommend")


@pytest.fixture
def facts_file(run, settings):
    return settings.MEDIA_ROOT / run.version.folder / "facts.json"


def page_of(client, run):
    page = client.get(f"/dashboard/runs/{run.id}/")
    assert page.status_code == 200
    return page.text


def signals(page):
    rows = (re.findall(r"<td.*?>(.*?)</td>", row) for row in re.findall(r"<tr><td>.*", page))
    return {name: rest for name, *rest in rows}


def test_a_new_store_is_told_that_the_blend_ranks_alone(run, client):
    page = page_of(client, run)
    assert "It also ranks them" in page
    assert (signals(page)["Similar text"], signals(page)["Price level"]) == (["0.60"], ["—"])


def test_the_network_uses_the_signals_that_helped(run, facts_file, client):
    facts = json.loads(facts_file.read_text())
    facts["ranker"]["signals"].append("the_weather")
    facts["ranker"]["judges"] = {"blend": 0.1, "next": 0.6, "returning": 0.3}
    facts["findings"]["gains"] = {"text": 0.4, "price_level": 2.5, "the_weather": 3}
    facts_file.write_text(json.dumps(facts))
    page = page_of(client, run)
    assert "the network has 90% of the say" in page
    assert signals(page)["Similar text"] == ["0.60", "No"]
    assert signals(page)["Price level"] == signals(page)["The weather"] == ["—", "Yes"]


@pytest.mark.parametrize("fate", ["older", "damaged", "lost", "pruned"])
def test_the_page_opens_without_the_versions_facts(run, facts_file, client, fate):
    if fate == "pruned":
        run.version.delete()
    elif fate == "lost":
        facts_file.unlink()
    else:
        facts_file.write_text("{}" if fate == "older" else "{")
    assert signals(page_of(client, run)) == {}
