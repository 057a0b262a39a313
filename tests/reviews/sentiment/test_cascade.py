"""Who is asked about what, and when. A stand-in answers; test_transformer.py runs real ones."""

import fcntl
from datetime import timedelta

import pytest
from django.utils import timezone

from reviews.models import Review
from reviews.models.sentiment import TransformerState
from reviews.sentiment import labelling
from reviews.sentiment.transformer_client import TransformerClient, TransformerError
from runs.lifecycle import carry_out
from runs.models import ModelRun
from runs.training import Trigger, queue_training
from tests.reviewers import Person
from tests.reviews.sentiment.examples import PHRASES, sentiments, starless, starred

FRENCH = "Vraiment horrible"


class StandIn:
    def __init__(self):
        self.asked, self.problem, self.meanwhile = [], None, lambda: None

    def evidence(self, texts):
        if self.problem:
            raise TransformerError(self.problem)
        self.asked += texts
        self.meanwhile()
        return [[0.98, 0.01, 0.01] if "horrible" in each else [0.01, 0.01, 0.98] for each in texts]


@pytest.fixture(autouse=True)
def transformer(settings, monkeypatch):
    settings.SENTIMENT_MODEL = "some/model"
    stand_in = StandIn()
    monkeypatch.setattr(TransformerClient, "evidence", stand_in.evidence)
    return stand_in


def test_a_store_with_nothing_to_learn_from_is_served_by_the_transformer(store, transformer):
    store.load("reviews", starless(FRENCH, "Magnifique", FRENCH))
    assert (sentiments(store), transformer.asked) == (["", "", ""], [])
    assert store.train("sentiment").status == "skipped"
    assert sentiments(store) == ["negative", "positive", "negative"]
    assert sorted(transformer.asked) == ["Magnifique", FRENCH]


def test_only_unsure_reviews_without_stars_are_asked_about(store, transformer):
    torn = "love it, awful quality, fairly average"
    with_stars = {"shop": "a", "sku": 1, "rating": 5, "text": "Pas horrible"}
    store.load("reviews", [*starred(600), with_stars, *starless("Leaks badly", FRENCH, torn)])
    store.train("sentiment")
    assert sorted(transformer.asked) == [FRENCH, torn]
    assert sentiments(store) == ["negative", "negative", "positive"]


def test_an_svm_with_few_examples_is_never_sure(store, transformer):
    store.load("reviews", starred(200) + starless("leaks badly, awful quality"))
    store.train("sentiment")
    assert transformer.asked == ["leaks badly, awful quality"]


def test_no_text_is_asked_about_twice(store, transformer, minute):
    store.load("reviews", starless(FRENCH))
    store.train("sentiment")
    store.load("reviews", [*starred(600), {"shop": "a", "sku": "", "text": FRENCH}])
    assert sentiments(store) == ["negative", "negative"]
    store.train("sentiment")
    store.train("sentiment")
    assert (minute(), transformer.asked) == ([], [FRENCH])
    assert sentiments(store) == ["negative", "negative"]


def test_a_refit_sends_no_settled_review_to_the_transformer(store, transformer):
    store.load("reviews", starred(600) + starless("leaks badly"))
    store.train("sentiment")
    doubtful = Review.objects.filter(rating=1, text__contains="leaks")
    assert doubtful.update(status=Review.Status.REMOVED)
    assert store.train("sentiment").data_size["reviews"] == 600 - doubtful.count()
    assert (sentiments(store), transformer.asked) == (["negative"], [])


def test_another_model_is_asked_afresh(store, transformer, settings, minute):
    store.load("reviews", starless(FRENCH))
    for settings.SENTIMENT_MODEL in ("some/model", "another/model", "some/model"):
        assert minute() == ["ask transformer"]
    assert transformer.asked == [FRENCH, FRENCH]


def test_a_job_stops_at_its_time_and_the_next_goes_on(store, minute, monkeypatch, dashboard):
    monkeypatch.setattr("reviews.sentiment.waiting._JOB_SECONDS", -1)
    monkeypatch.setattr("reviews.sentiment.asking._BATCH", 1)
    store.load("reviews", starless(FRENCH, "Magnifique"))
    minute()
    assert sentiments(store) == ["", "positive"]
    assert "waiting for the transformer: 1." in dashboard()
    minute()
    assert sentiments(store) == ["negative", "positive"]
    assert minute() == []


def test_the_night_leaves_the_transformer_to_a_job_of_its_own(store, transformer, minute):
    store.load("reviews", starless(FRENCH))
    night = queue_training(["sentiment"], Trigger.NIGHTLY)
    carry_out(ModelRun.objects.create(model="sentiment", job=night))
    assert transformer.asked == []
    assert (minute(), sentiments(store)) == (["ask transformer"], ["negative"])


def test_a_worker_stands_back_while_a_command_asks(store, transformer, minute, settings):
    store.load("reviews", starless(FRENCH))
    with (settings.HOME / "transformer.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert (minute(), transformer.asked) == (["ask transformer"], [])


def test_without_the_model_the_svm_serves_and_it_is_tried_again_later(
    store, transformer, minute, dashboard
):
    transformer.problem = "No <route> to the hub"
    store.load("reviews", starred(200) + starless("waste of money"))
    assert "has not been used yet" in dashboard()
    assert store.train("sentiment").status == "promoted"
    assert sentiments(store) == ["negative"]
    assert "is unavailable" in dashboard()
    assert "No &lt;route&gt; to the hub" in dashboard()
    assert minute() == []

    TransformerState.objects.update(retry_at=timezone.now())
    assert minute() == ["ask transformer"]
    assert TransformerState.objects.get().retry_at > timezone.now() + timedelta(minutes=9)

    transformer.problem = None
    store.train("sentiment")
    assert transformer.asked == ["waste of money"]
    assert "is unavailable" not in dashboard()


def test_turned_off_it_is_never_asked(store, transformer, settings, minute, dashboard):
    settings.SENTIMENT_MODEL = ""
    store.load("reviews", starless(FRENCH))
    store.train("sentiment")
    assert (minute(), transformer.asked) == ([], [])
    assert "turned off" in dashboard()


def test_a_review_changed_while_the_transformer_reads_gets_no_stale_answer(store, transformer):
    store.load("reviews", "id,shop,sku,text\nr1,a,2,horrible\n")
    transformer.meanwhile = lambda: store.load("reviews", "id,shop,sku,text\nr1,a,2,Magnifique\n")
    store.train("sentiment")
    assert sentiments(store) == [""]
    store.train("sentiment")
    assert sentiments(store) == ["positive"]


def test_a_review_changed_while_it_is_read_is_read_again(store, minute, monkeypatch):
    store.load("reviews", starred(600))
    store.train("sentiment")
    with monkeypatch.context() as patch:
        edit = Review.objects.filter(rating=None).update
        patch.setattr(labelling, "store_mentions", lambda ids: edit(text="leaks badly"))
        store.load("reviews", starless("love it"))
    assert sentiments(store) == [""]
    assert (minute(), sentiments(store)) == (["read reviews"], ["negative"])


def test_polarity_is_the_mean_of_the_stars_and_the_text(store):
    complaint = {"shop": "a", "sku": 2, "rating": 4, "text": ", ".join(PHRASES[1][:2])}
    store.load("reviews", [*starred(200), complaint])
    assert Review.objects.get(rating=4).polarity == 0.5
    store.train("sentiment")
    review = Review.objects.get(rating=4)
    assert review.sentiment == Review.Sentiment.POSITIVE
    assert review.polarity == pytest.approx((0.5 - 1) / 2, abs=0.06)


def test_only_buyers_and_the_operators_files_teach_the_svm(store):
    store.load("reviews", starred(60))
    buyer = Person()
    buyer.receive("a/1")
    written = Review.objects.filter(id=buyer.review("a/1", 5, "Superb quality")["id"])

    def after_the_night():
        return store.train("sentiment").data_size["reviews"], written.get().polarity

    before = after_the_night()
    assert before[0] == 61
    for _ in range(10):
        assert Person().review("a/2", 1, "Superb quality")["status"] == "published"
    assert after_the_night() == before
