import pytest

from dashboard.templatetags.review_counts import reviews_waiting
from reviews.models import Review
from reviews.writing.limits import MOST_IN_AN_HOUR
from reviews.writing.replies import reply_to
from tests.page_forms import PageForm
from tests.queries import counted_queries
from tests.reviewers import JSON, STORY, Person, decide, public, queue, ratings

PAGE = "/dashboard/reviews/"


def test_a_helpful_mark_counts_once_and_not_from_those_with_a_stake(kettle):
    ann, bob = Person(), Person()
    review = ann.review("a/k", 1, "Leaks")
    assert [bob.mark(review).json()["helpful"] for _ in range(2)] == [1, 1]
    for barred in (ann, Person(works_for="a"), Person(works_for="c")):
        assert barred.mark(review).status_code == 403
    assert Person(works_for="d").mark(review).json() == {"helpful": 2}
    assert bob.api.delete(f"/api/v1/reviews/{review['id']}/helpful/").json() == {"helpful": 1}
    decide("remove", review)
    assert (bob.mark(review).status_code, bob.report(review).status_code) == (404, 404)


def test_a_helpful_mark_counts_no_reviews_again(kettle, operator):
    operator.load("reviews", "shop,sku,rating,text\na,k,1,The parcel arrived late.\n")
    (review,), bob = public("a/k"), Person()
    with counted_queries() as queries:
        assert bob.mark(review).json() == {"helpful": 1}
    assert not [each for each in queries if "GROUP BY" in str(each)]


def test_the_helpful_button_toggles_and_leads_back_only_within_the_store(kettle):
    ann, browser = Person(), Person().browser()
    path = f"/reviews/helpful/{ann.review('a/k', 5, 'Good')['id']}/"
    assert "Mark as helpful" in browser.get(path).text
    assert browser.post(path, {"next": "/cart/"}).url == "/cart/"
    assert ann.reviews()[0]["helpful"] == 1
    assert browser.post(path, {"next": "//elsewhere.invalid/"}).url == f"/reviews/{kettle}/"
    assert ann.reviews()[0]["helpful"] == 0


def test_reports_hide_nothing_and_wait_for_the_operator(kettle):
    ann, staff = Person(), Person(works_for="a")
    review = ann.review("a", 1, "Rude")
    for each in (staff, *(Person() for _ in range(11))):
        assert each.report(review).status_code == 204
    assert (staff.report(review).status_code, ann.report(review).status_code) == (409, 403)
    assert [Person().report(review, why).status_code for why in ("other", "no")] == [409, 400]
    assert ratings("a") == (1, 1)
    (reported,) = queue("reported")
    assert [each["is_from_shop"] for each in reported["reports"]] == [True] + [False] * 11
    decide("publish", review)
    assert (queue("reported"), staff.report(review).status_code) == ([], 409)
    ann.review("a", 1, "Rude, and worse")
    assert staff.report(review).status_code == 204


def test_marks_and_reports_are_limited(kettle, monkeypatch):
    reviews, bob = [Person().review("a") for _ in range(2)], Person()
    for kind in ("mark", "report"):
        monkeypatch.setitem(MOST_IN_AN_HOUR, kind, 1)
    assert [bob.mark(each).status_code for each in reviews] == [200, 429]
    assert [bob.report(each).status_code for each in reviews] == [204, 429]


def test_a_reported_review_is_removed_on_the_page_with_a_reason(admin_client):
    ann = Person()
    review = ann.review("a/k", 5, "Buy pills")
    form = Person().browser().get(f"/reviews/report/{review['id']}/")
    sent = PageForm(form, "note").send({"reason": "fake", "note": "<i>An advert</i>"})
    assert "will look at the review" in sent.text
    page = admin_client.get(PAGE)
    assert "&lt;i&gt;An advert" in page.text
    done = PageForm(page, "/decide/").send({"action": "remove", "reason": "Advertising"})
    assert "Reviews removed: 1" in done.text
    assert (public("a/k"), ratings("a/k"), queue("reported")) == ([], (0, 0), [])
    assert queue("removed")[0]["decisions"][0]["by"] == page.wsgi_request.user.email
    assert "Advertising" in ann.browser().get("/reviews/yours/").text
    assert ann.reviews()[0]["removal_reason"] == "Advertising"


@pytest.mark.parametrize("about", ["a/k", "a"])
@pytest.mark.parametrize("trouble", ["removed", "held", "reported"])
def test_deleting_and_rewriting_dodges_nothing(kettle, about, trouble):
    Person().review("d", 5, STORY)
    ann = Person()
    review = ann.review(about, 5, STORY if trouble == "held" else "Abuse")
    if trouble == "removed":
        decide("remove", review)
        assert ann.put(about, 5, "Kind words").status_code == 409
    elif trouble == "reported":
        Person().report(review)
    for _ in range(2):
        ann.delete(about)
        review = ann.review(about, 5, "Kind words")
        assert (review["status"], ratings(about)) == ("held", (0, 0))
    decide("publish", review)
    ann.delete(about)
    assert ann.review(about)["status"] == "published"


def test_words_edited_after_the_operator_read_them_are_not_published(admin_client):
    Person().review("d", 5, STORY)
    ann = Person()
    ann.review("a", 5, STORY)
    page = admin_client.get(PAGE)
    assert page.text.count("dropping it twice") == 2  # beside its original
    ann.review("a", 5, "Abuse")
    assert "Edited or deleted since" in PageForm(page, "/decide/").send({"action": "publish"}).text
    assert ann.statuses() == ["held"]
    PageForm(admin_client.get(PAGE), "/decide/").send({"action": "publish"})
    assert ann.statuses() == ["published"]


def test_many_are_decided_at_once_by_tick_or_on_every_page(admin_client, operator):
    rows = [{"shop": "a", "sku": "k", "rating": 5, "text": STORY}] * 61
    operator.load("reviews", [*rows, *[{**rows[0], "shop": "b"}] * 3])
    with counted_queries() as queries:
        page = admin_client.get(PAGE, {"q": "dropping"})
    assert len(queries) < 20
    assert "on every page (63)" in page.text
    form = PageForm(page, "reviews/decide/")
    assert "Tick at least one" in form.send({"action": "remove"}).text
    ticked = [each["id"] for each in queue(limit=3)]
    assert "Reviews removed: 3" in form.send({"action": "remove", "review": ticked}).text
    assert "published: 60" in form.send({"action": "publish", "up_to": ticked[0]}).text
    assert ratings("a/k") == (61, 305)
    for bad in ({"action": "burn"}, {"action": "publish", "seen": "0001-01-01T00:00+10:00"}):
        assert form.send(bad | {"review": ticked}).status_code == 400


def test_all_reviews_are_searched_and_a_reply_is_removed(admin_client):
    ann = Person()
    review = ann.review("c/t", 1, "Dented")
    Person().review("a/k", 5, "Shiny")
    reply_to(Review.objects.get(id=review["id"]), "Liar")
    for words in ("DENTED", "samovar liar", ann.user.email, f"#{review['id']}"):
        assert [each["id"] for each in queue("all", q=words)] == [review["id"]]
    page = admin_client.get(PAGE, {"show": "all", "q": "dented\0"})
    PageForm(page, "remove-reply").send()
    (found,) = queue("all", q="dented")
    assert (found["reply"], found["decisions"][0]["note"]) == ("", "Liar")
    reply_to(Review.objects.get(id=review["id"]), "Still a liar")
    Person(admin=True).api.delete(f"/api/v1/operator/reviews/{review['id']}/reply/")
    assert ann.reviews()[0]["reply"] == ""


def test_the_tab_counts_each_waiting_review_once(kettle):
    reviews = [Person().review("a", 5, text) for text in (STORY, STORY, "Rude", "Fine")]
    for _ in range(2):
        Person().report(reviews[2])
    assert reviews_waiting() == 2


def test_only_the_operator_moderates(kettle):
    review, api = Person().review("a"), Person(works_for="a").api
    said = {"decision": "remove", "reviews": [review["id"]]}
    answers = (
        api.get("/api/v1/operator/reviews/"),
        api.post("/api/v1/operator/reviews/decisions/", said, JSON),
        api.delete(f"/api/v1/operator/reviews/{review['id']}/reply/"),
    )
    assert {each.status_code for each in answers} == {403}
