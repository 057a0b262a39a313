from datetime import timedelta

import pytest
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st

from reviews.models import Review
from reviews.writing.likeness import bands, is_copy, plain
from tests.queries import counted_queries
from tests.reviewers import STORY, Person, decide, public, queue, ratings

ARABIC = "اشتريت هذه الغلاية لوالدتي في شهر آذار وهي تغلي الماء بسرعة كبيرة ومقبضها يبقى باردًا"
CHINESE = "我三月份给母亲买了这个水壶它烧水很快手柄不烫盖子摔了两次也没有坏真的非常满意"


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (STORY, STORY),
        (STORY, STORY.upper().replace(",", "!!")),
        (STORY, STORY.replace("mother", "aunt").replace("March", "June")),
        (STORY, ". ".join(STORY.split(". ")[::-1])),
        (STORY, f"Wow. {STORY} Five stars from me."),
        (STORY, STORY.replace("a", "\N{CYRILLIC SMALL LETTER A}\N{ZERO WIDTH SPACE}")),
        (ARABIC, ARABIC.replace("لوالدتي", "لأختي")),
        (CHINESE, CHINESE.replace("母亲", "姐姐")),
    ],
    ids=["same", "case", "words", "order", "padding", "lookalikes", "arabic", "chinese"],
)
def test_a_copy_is_held_and_counts_for_nothing(kettle, original, copy):
    first = Person().review("a/k", 5, original)
    assert Person().review("c/t", 5, copy, title="Mine")["status"] == "held"
    assert (public("c/t"), ratings("c/t"), ratings("a/k")) == ([], (0, 0), (1, 5))
    (held,) = queue()
    assert (held["held_for"], held["copy_of"]) == ("copy", first["id"])


def test_stock_phrases_and_other_stories_are_not_copies(kettle):
    other = "I bought this for my office in May. It is loud, and the lid came off in a week."
    for text in ["Great product", "Great product, fast delivery, would buy again!"] * 2:
        Person().review("a/k", 5, text)
    Person().review("a/k", 5, STORY)
    Person().review("a/k", 5, other)
    assert ratings("a/k") == (6, 30)


def test_a_writer_may_repeat_their_own_words_only_about_what_they_bought(kettle):
    ann = Person()
    ann.receive("a/k")
    statuses = [ann.review(about, 5, STORY)["status"] for about in ("a/k", "a", "c/t")]
    assert statuses == ["published", "published", "held"]


def test_editing_into_a_copy_is_caught_and_editing_out_of_one_frees_nothing(kettle):
    ann, bob = Person(), Person()
    ann.review("a/k", 5, STORY)
    bob.review("a/k", 5, "Fine")
    assert bob.review("a/k", 5, STORY.replace("twice", "once"))["status"] == "held"
    assert bob.review("a/k", 5, "Fine")["status"] == "held"
    assert ratings("a/k") == (1, 5)


def test_mending_a_typo_does_not_make_a_review_the_copy_of_its_copy(kettle):
    ann, bob = Person(), Person()
    ann.review("a/k", 5, STORY)
    decide("publish", bob.review("a/k", 5, STORY.replace("litre", "liter")))
    assert ann.review("a/k", 5, STORY.replace("litre", "liter"))["status"] == "published"
    assert bob.review("a/k", 4, f"{STORY} Yes.")["status"] == "published"


def test_deleted_words_are_forgotten_unless_a_copy_keeps_them(kettle):
    ann, bob = Person(), Person()
    ann.review("a/k", 5, STORY)
    ann.delete("a/k")
    assert ann.review("a/k", 5, STORY)["status"] == "published"
    bob.review("a/k", 5, STORY)
    ann.delete("a/k")
    assert Person().review("a/k", 5, STORY)["status"] == "held"


def test_the_check_takes_no_more_queries_in_a_fuller_store(kettle, operator):
    def cost(about):
        ann = Person()
        with counted_queries() as queries:
            assert ann.review(about, 5, STORY)["status"] == "held"
        return len(queries)

    Person().review("a/k", 5, STORY)
    before = cost("d/1")
    operator.load("reviews", [{"shop": "a", "sku": "k", "text": f"{STORY} {n}"} for n in range(99)])
    assert cost("d/2") <= before


@pytest.mark.parametrize("about", ["a/k", "a"])
def test_a_burst_from_new_accounts_is_held_whole(kettle, about):
    buyer = Person(days=3)
    buyer.receive("a/k")
    for honest in (Person(), buyer):
        honest.review(about, 3)
    for _ in range(4):
        Person(days=0).review(about)
    assert ratings(about) == (6, 26)
    assert Person(days=6).review(about)["status"] == "held"
    assert ratings(about) == (2, 6)
    held = queue()
    assert [each["held_for"] for each in held] == ["burst"] * 5
    decide("publish", held[0])
    assert Person(days=0).review(about)["status"] == "held"
    assert Person().review(about, 3)["status"] == "published"
    assert ratings(about) == (4, 14)


def test_new_accounts_over_several_days_are_no_burst(kettle):
    for _ in range(6):
        assert Person(days=2).review("a/k")["status"] == "published"
        Review.objects.update(time=F("time") - timedelta(hours=7))


def test_a_burst_spread_over_a_shops_products_or_from_one_account_is_held(kettle):
    for n in range(10):
        Person(days=0).review(f"d/{n}")
    assert len(queue()) == 10
    busy = Person(days=0)
    for about in ("a", "b", "c", "a/k", "a/m", "c/t"):
        busy.review(about)
    assert busy.statuses() == ["held"] * 6


def test_accounts_of_today_are_a_burst_even_with_deliveries(kettle):
    for _ in range(5):
        accomplice = Person(days=0)
        accomplice.receive("a/m")
        accomplice.review("a")
    assert ratings("a") == (0, 0)


@given(st.text(max_size=300))
def test_any_text_has_bands_just_when_it_can_be_copied(text):
    words = plain(text * 3)
    assert bool(bands(words)) == is_copy(words, words)
    assert all(-(2**63) <= band < 2**63 for band in bands(words))


def test_bands_stay_as_stores_have_them():
    assert bands(plain(STORY))[0] == -5972453283638981061
