import html
import re
from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from activity import queries
from activity.models import QueryDay
from activity.queries import query_buffer, record_query
from runs.schedule import tick
from search import vocabulary
from search.vocabulary import live_synonyms
from tests.page_forms import PageForm
from tests.queries import counted_queries

PAGE = "/dashboard/searches/"


@pytest.fixture
def searched(fresh_process, rf):
    def searched(*typed, results=0, days_ago=0, **headers):
        day = timezone.localdate() - timedelta(days=days_ago)
        with mock.patch("django.utils.timezone.localdate", return_value=day):
            for query in typed:
                record_query(rf.get("/search/", headers=headers), query, results=results)
        query_buffer.write()

    return searched


@pytest.fixture
def admin(client, sign_in):
    sign_in(admin=True)
    return client


def totals(page, table):
    return [tuple(row.total) for row in page.context[table]]


def stored():
    return dict(QueryDay.objects.values_list("query", "searches"))


def follow(page, words):
    address = re.search(rf'href="([^"]*)"[^>]*>{words}</a>', page.text)[1]
    return page.client.get(PAGE + "?" + html.unescape(address).partition("?")[2])


def add(admin, phrases):
    return PageForm(admin.get(PAGE), "phrases").send({"phrases": phrases})


def test_recording_a_search_touches_no_table(fresh_process, rf):
    with counted_queries() as asked:
        record_query(rf.get("/search/"), "mug", results=3)
    assert len(asked) == 0
    query_buffer.write()
    assert stored() == {"mug": 1}


def test_the_operator_sees_totals_for_a_period(searched, admin):
    searched("Red  Mug", "ｒｅｄ mug ", "kettle", results=4)
    searched("red\0mug", "settee", "settee")
    searched("kettle", "kettle", "kettle", results=2, days_ago=7)

    week = admin.get(PAGE)
    assert totals(week, "top") == [("red mug", 3, 1, 8), ("settee", 2, 2, 0), ("kettle", 1, 0, 4)]
    assert [query for query, *_ in totals(week, "missed")] == ["settee", "red mug"]
    assert 'href="/search/?q=red+mug"' in week.text
    assert "50%" in week.text
    assert totals(follow(week, "30 days"), "top")[0] == ("kettle", 4, 0, 10)


def test_blanks_addresses_and_the_operators_own_checks_are_not_kept(searched):
    searched(" ", "\0", "order of jo@example.com", "x" * 300)
    searched("mug", referer=f"http://testserver{PAGE}?days=7")
    searched("cup", referer="http://[")
    assert stored() == {"x" * 100: 1, "cup": 1}


def test_a_full_day_drops_its_rarest_queries(searched, monkeypatch):
    monkeypatch.setattr(queries, "MOST_QUERIES_A_DAY", 3)
    searched("mug", "mug", "a1", "a2", "a3")
    searched("new")
    assert stored() == {"mug": 2, "a3": 1, "new": 1}


def test_old_days_are_forgotten(searched):
    searched("old", days_ago=queries.DAYS_KEPT)
    searched("kept", days_ago=queries.DAYS_KEPT - 1)
    tick()
    assert stored() == {"kept": 1}


def test_searches_wait_while_the_database_is_busy(searched):
    with (
        mock.patch("activity.queries.insert_rows", side_effect=OperationalError("locked")),
        mock.patch("activity.buffering.connection"),
    ):
        searched("mug")
    assert stored() == {}
    searched("mug")
    assert stored() == {"mug": 2}


def test_a_query_stays_text(searched, admin):
    searched('"><script>alert(1)</script>')
    page = admin.get(PAGE)
    assert "<script>alert" not in page.text + follow(page, "Add a synonym").text


def test_a_missed_query_gets_a_synonym_which_is_edited_and_removed(searched, admin):
    searched("settee")
    form = PageForm(follow(admin.get(PAGE), "Add a synonym"), "phrases")
    page = form.send({"phrases": form.values["phrases"][0] + "Sofa"})
    assert live_synonyms.get() == (("settee", "Sofa"),)

    form = PageForm(follow(page, "Edit its synonyms"), "phrases")
    page = form.send({"phrases": form.values["phrases"][0] + "، corner  couch,,"})
    assert live_synonyms.get() == (("settee", "Sofa", "corner couch"),)

    form = PageForm(follow(page, "Edit"), "phrases")
    form.send({"remove": ""})
    assert live_synonyms.get() == ()
    assert "has been removed" in form.send().text


def test_a_search_that_found_nothing_succeeds_once_it_has_a_synonym(operator, admin, search):
    operator.catalog("mine", "sku,title,price\n1,Velvet sofa,300\n")
    admin.get("/search/", {"q": "Couch"})
    admin.get("/search/", {"q": "couch", "sort": "price"})  # a refinement is not another search
    assert search("couch") == []
    query_buffer.write()
    assert totals(admin.get(PAGE), "missed") == [("couch", 2, 2, 0)]

    add(admin, "couch, sofa")
    assert search("couch") == ["Velvet sofa"]
    assert "Velvet sofa" in admin.get("/search/", {"q": "couches"}).text


def test_unchanged_synonyms_are_the_same_object_from_one_query(admin):
    add(admin, "sofa, couch")
    before = live_synonyms.get()
    live_synonyms.forget()
    with counted_queries() as asked:
        assert live_synonyms.get() is before
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("phrases", "reason"),
    [
        ("mug, MUG,\0", "at least two"),
        (", ".join(f"word{number}" for number in range(11)), "in a group is 10"),
        ("mug, " + "x" * 61, "too long"),
        ("mug, ???", "Search ignores"),
        ("Couch, sofa", "already has"),
    ],
)
def test_a_bad_group_is_refused_and_stays_in_the_form(admin, phrases, reason):
    add(admin, "sofa, couch, settee")
    page = add(admin, phrases)
    assert reason in page.text
    assert PageForm(page, "phrases").values["phrases"] == [phrases]
    assert len(live_synonyms.get()) == 1


def test_at_the_limit_groups_can_be_edited_but_not_added(admin, monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_GROUPS", 1)
    page = add(admin, "sofa, couch")
    assert "Remove one first" in add(admin, "mug, cup").text
    PageForm(follow(page, "Edit"), "phrases").send({"phrases": "mug, cup"})
    assert live_synonyms.get() == (("mug", "cup"),)


@pytest.mark.parametrize("value", ["", "\0", "-1", "9" * 5000, "٣", "x"])
def test_nonsense_in_the_address_is_ignored(admin, value):
    page = admin.get(PAGE, dict.fromkeys(("days", "group", "phrase", "page"), value))
    assert page.context["days"] == 7
