import pytest
from django.core.management.base import CommandError

from reviews.models import Review
from tests.reviewers import STORY, Person, decide, public, queue, ratings


def row(**cells):
    return {"shop": "a", "sku": "k", "rating": 5, "text": STORY, **cells}


def test_one_text_under_many_names_is_held_and_the_report_says_so(kettle, operator):
    rows = [row(customer=name) for name in ("ann", "bob", "", "")]
    report = operator.load("reviews", [*rows, row(customer="ann", sku="m")])
    assert (report["imported"], report["held"]) == (5, 3)
    assert "Held as copies of other reviews: 3" in report["notes"][0]
    assert (ratings("a/k"), ratings("a/m")) == ((1, 5), (1, 5))
    exported = operator.export("reviews")
    assert [each["status"] for each in exported] == ["published", *["held"] * 3, "published"]
    assert {each["sentiment"] for each in exported} == {"positive"}
    assert Person().review("c", 5, STORY)["status"] == "held"


def test_a_repeated_import_undoes_no_moderation(kettle, operator):
    rows = [row(id=n, customer=f"c{n}") for n in range(3)]
    operator.load("reviews", rows)
    last, second, first = queue("all")
    decide("remove", first)
    decide("publish", second)
    assert operator.load("reviews", rows)["already_stored"] == 3
    changed = [each | {"text": f"{STORY} Really.", "status": "published"} for each in rows]
    assert operator.load("reviews", changed)["imported"] == 3
    assert [each["status"] for each in queue("all")] == ["held", "published", "removed"]
    assert queue()[0]["id"] == last["id"]


def test_an_export_imports_again_without_undoing_what_writers_did(kettle, operator):
    ann, bob, eve = Person(), Person(), Person()
    operator.load("reviews", [row(customer=eve.user.reference, text="Imported")])
    ann.review("a/k", 5, "First thoughts")
    bob.review("a", 1, "=Regretted")
    exported = operator.run("export_reviews")
    ann.review("a/k", 2, "Second thoughts")
    ann.receive("b/k")
    bob.delete("a")
    eve.review("a/k", 3, "Edited")
    for file in (exported, operator.run("export_reviews")):
        assert operator.load("reviews", file)["imported"] == 0
    assert {each["text"] for each in public("a/k")} == {"Second thoughts", "Edited"}
    assert public("a") == []


def test_statuses_travel_to_another_store(kettle, operator):
    reviews = [Person().review("a/k", 5, text) for text in (STORY, STORY, "Abuse")]
    decide("remove", reviews[2])
    exported = operator.run("export_reviews")
    Review.objects.all().delete()
    report = operator.load("reviews", exported)
    assert (report["imported"], report["unpublished"]) == (3, 2)
    assert operator.run("export_reviews") == exported
    assert ratings("a/k") == (1, 5)


def test_comments_from_elsewhere_need_no_stars_and_are_never_verified(kettle, operator):
    ann = Person()
    ann.receive("a/k")
    comment = {"shop": "a", "customer": ann.user.reference, "message": "Nice", "platform": "Forum"}
    operator.load("reviews", [comment | {"sku": "k"}])
    assert "about its shop" in operator.load("reviews", [comment])["notes"][0]
    ann.receive("a/k")
    for about in ("a/k", "a"):
        (shown,) = public(about)
        assert (shown["origin"], shown["rating"]) == ("Forum", None)
        assert not shown["is_verified_purchase"]
    assert ann.put("a/k").status_code == 201
    with pytest.raises(CommandError, match="lacks: sku"):
        operator.load("reviews", "shop,rating,source\na,5,Forum\n")


def test_a_catalog_file_brings_no_reviews_or_ratings(kettle, operator):
    operator.catalog("a", "sku,title,price,rating,review,rating_count\nk,Kettle,20,5,Superb,99\n")
    assert (public("a/k"), ratings("a/k")) == ([], (0, 0))


@pytest.mark.parametrize("heading", ["status", "comment_approved"])
def test_only_a_status_that_says_so_publishes(kettle, operator, heading):
    words = ["Approved", "1", "", "Not Approved", "hold", "0", "flagged", "Spam"]
    report = operator.load("reviews", [row(text=word, **{heading: word}) for word in words])
    assert [each["status"] for each in operator.export("reviews")] == [
        *["published"] * 3,
        *["held"] * 4,
        "removed",
    ]
    assert "because of their status: 5" in report["notes"][0]


def test_the_report_names_columns_that_were_not_read(kettle, operator):
    file = "shop,sku,star_rating,review_body,Pros\na,k,4,Fine,Light\n"
    assert operator.load("reviews", file)["notes"] == ["Columns not read: 'Pros'."]
    assert [(each["rating"], each["text"]) for each in public("a/k")] == [(4, "Fine")]
    assert operator.load("reviews", operator.run("export_reviews"))["notes"] == []
