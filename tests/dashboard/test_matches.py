import re

import pytest
from django.test import Client

from catalog.models import Listing, MatchReport, Merge, Product
from tests.catalog.selling import EAN, coded, doubts, same_product, sell, titled, work
from tests.page_forms import PageForm
from tests.queries import counted_queries

QUEUE = "/dashboard/matches/"
PLAIN = titled("Brenna Aurora Cordless Kettle 1.7 l")
WORDY = titled("Brenna Aurora Cordless Kettle 1.7 l <b>quiet")


def tokens(client, path=QUEUE):
    return re.findall(r'name="same" value="([^"]+)"', client.get(path).text)


def decide(client, **given):
    return client.post(f"{QUEUE}decide/", given, follow=True)


def listing(shop):
    return Listing.objects.filter(shop__slug=shop).earliest("id")


def undo(client, shop):
    return client.post(f"{QUEUE}listings/{listing(shop).id}/undo/", follow=True)


def report_path(shop):
    return f"/seller/{shop}/products/{listing(shop).id}/wrong-match/"


@pytest.fixture
def doubtful(operator, sign_in):
    sell(operator, "a", PLAIN)
    sell(operator, "b", WORDY)
    sign_in(admin=True)


def test_a_doubtful_pair_is_shown_with_its_differences_and_merges_once_confirmed(
    doubtful, operator, client, search
):
    assert "<mark>&lt;b&gt;quiet</mark>" in client.get(QUEUE).text
    assert "Merged 1 pair" in decide(client, same=tokens(client)).text
    assert (search("kettle"), Merge.objects.get().basis) == ([PLAIN["title"]], "confirmed")
    sell(operator, "b", {**WORDY, "price": 12, "Power": "2 kW"})
    sell(operator, "c", PLAIN)
    assert same_product(operator)
    assert same_product(operator, "a", "c")
    assert tokens(client) == []


def test_a_confirmation_holds_only_for_what_the_operator_saw(doubtful, operator, client):
    seen = tokens(client)
    sell(operator, "b", titled(f"{WORDY['title']} lid"))
    assert "Look at it again" in decide(client, same=seen).text
    sell(operator, "b", WORDY)
    decide(client, ticked=tokens(client), all="same")
    assert same_product(operator)
    sell(operator, "b", titled(f"{WORDY['title']} lid"))
    assert not same_product(operator)


def test_a_rejected_pair_stays_apart_until_the_operator_thinks_better(doubtful, operator, client):
    decide(client, different=tokens(client))
    for shop in "ab":
        sell(operator, shop, {**PLAIN, "barcode": EAN})
    assert (same_product(operator), doubts()) == (False, [])
    PageForm(client.get(f"{QUEUE}apart/"), "same").send()
    assert same_product(operator)


@pytest.mark.parametrize("row", [{"barcode": EAN}, coded("KX-1200"), PLAIN])
def test_an_undone_merge_stays_undone(operator, client, sign_in, row):
    for shop in "ab":
        sell(operator, shop, row)
    page = operator.product_ids("a")
    sign_in(admin=True)
    assert "No merges found" in client.get(f"{QUEUE}merges/", {"q": "zebra"}).text
    PageForm(client.get(f"{QUEUE}merges/", {"q": "b"}), "/undo/").send()
    assert operator.product_ids("a") == page != operator.product_ids("b")

    for shop in "bac":
        sell(operator, shop, {**PLAIN, "barcode": EAN, "model": "KX-1200"})
    for status in ("suspended", "approved"):
        client.post("/dashboard/shops/a/status/", {"status": status, "reason": "Checks"})
    work()
    assert (same_product(operator), doubts(), Merge.objects.count()) == (False, [], 1)


def test_undoing_a_merge_by_text_keeps_those_with_one_barcode_together(operator, client, sign_in):
    sell(operator, "a", PLAIN)
    for shop in "bc":
        sell(operator, shop, {**PLAIN, "barcode": EAN})
    sign_in(admin=True)
    undo(client, "b")
    assert same_product(operator, "b", "c")
    assert not same_product(operator)


def test_a_report_reaches_the_operator_and_moves_nothing_by_itself(operator, client, sign_in):
    for shop in "ab":
        sell(operator, shop, {"barcode": EAN, "cost": "777.77"})
    sign_in(owns="b")
    page = client.get(report_path("b"))
    assert "777.77" not in page.text
    form = PageForm(page, "note")
    assert "Say what differs" in form.send({"note": " "}).text
    assert "It waits for the operator" in form.send({"note": "Theirs is a fake"}).text
    assert "already" in form.send({"note": "Again"}).text
    assert same_product(operator)

    sign_in(admin=True)
    assert "reported 1 wrong match" in client.get(QUEUE).text
    page = client.get(f"{QUEUE}reports/")
    assert "Theirs is a fake" in page.text
    PageForm(page, "/close/").send()
    assert same_product(operator)

    sign_in(owns="b")
    assert "your listing stays" in form.send({"note": ""}).text
    form.send({"note": "Look again"})
    sign_in(admin=True)
    undo(client, "a")
    assert "parted" in MatchReport.objects.latest("id").outcome


def test_no_upload_rewords_a_shared_page_but_the_operator_can(operator, client, sign_in):
    def wording():
        product = Product.objects.get(id=operator.product_ids("b")["0"])
        description = Client().get(f"/api/v1/products/{product.id}/").json()["description"]
        return product.title, product.category.name, description

    honest = {"barcode": EAN, "category": "Kitchen", "description": "Boils water"}
    vandal = {"barcode": EAN, "category": "Toys", "description": "Call us", "title": "BUY MINE"}
    sell(operator, "old", {})
    sell(operator, "a", titled("Steel kettle", **honest))
    sell(operator, "b", titled("Kettle", **honest))
    before = wording()
    for shop in ("a", "old", "b2"):
        sell(operator, shop, vandal)
        assert wording() == before
        assert same_product(operator, shop)

    sign_in(admin=True)
    page = client.get(f"{QUEUE}pages/{listing('b').product_id}/")
    PageForm(page, f"/{listing('b').id}/reword/").send()
    assert wording()[0] == "Kettle"


def test_a_page_follows_its_only_shop_again_once_the_other_has_left(operator, search):
    for shop in "ab":
        sell(operator, shop, titled("Steel kettle", barcode=EAN))
    sell(operator, "b", titled("Red toaster", barcode="036000291452"))
    sell(operator, "a", titled("Copper kettle"))
    sell(operator, "c", titled("Any kettle", barcode=EAN))
    assert search("kettle") == ["Copper kettle"]


def test_a_long_queue_takes_as_many_queries_as_a_short_one(doubtful, operator, client):
    def queries():
        client.get(QUEUE)
        with counted_queries() as made:
            assert tokens(client)
        return len(made)

    few = queries()
    for shop, colour in (("c", "Red"), ("d", "Blue")):
        sell(
            operator,
            shop,
            *(coded(f"KX-{n}{n}{n}", Colour=colour, title="Sony lamp") for n in range(10, 55)),
        )
    assert queries() <= few + 1
    assert len(tokens(client, f"{QUEUE}?page=3")) == 6


@pytest.mark.parametrize("token", ["", "x", "1-1-", "0-0-0", "9" * 30 + "-1-a", "1-99999-\0"])
def test_a_damaged_decision_changes_nothing(doubtful, client, token):
    for name in ("same", "different"):
        page = decide(client, **{name: token, "next": "//elsewhere.example/"})
        assert page.redirect_chain == [(QUEUE, 302)]
    assert len(doubts()) == 1


def test_who_may_do_what(doubtful, client, sign_in):
    own = listing("a").id
    pages = ("", "apart/", "merges/", "reports/", f"pages/{listing('a').product_id}/")
    actions = ("decide/", "reports/1/close/", f"listings/{own}/undo/", f"listings/{own}/reword/")
    assert {client.get(QUEUE + page).status_code for page in pages} == {200}
    assert {client.get(QUEUE + action).status_code for action in actions} == {405}
    assert client.get(report_path("a")).status_code == 403
    sign_in(owns="b")
    assert {client.post(QUEUE + each).status_code for each in pages + actions} == {403}
    assert client.get(report_path("b")).status_code == 200
    for shop in "ab":
        assert client.post(f"/seller/{shop}/products/{own}/wrong-match/").status_code == 404
    client.logout()
    assert {client.get(path).status_code for path in (QUEUE, report_path("a"))} == {302}
