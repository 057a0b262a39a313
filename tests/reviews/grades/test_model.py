"""The SVM, its features and its contest with the mean."""

from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.datasets.simulated_trade import simulate_trade
from reviews.grades import contest as contests
from reviews.grades.cases import HORIZON_DAYS, Cases, cases_of
from reviews.grades.contest import hold_contest, winner
from reviews.grades.features import DIRECTIONS, FEATURES, RATING, Facts, Feature, Record
from reviews.grades.grader import PAST_MEAN, Recipe, fit
from reviews.grades.nightly import grade_shops
from reviews.grades.selection import anneal, select
from shops.models import Shop

LATE = FEATURES.index(Feature.LATE)


def made_up(stars_of, shops=100, months=16):
    random = np.random.default_rng(0)
    inputs = random.normal(0, 0.5, (shops * months, len(FEATURES)))
    inputs[:, RATING] += 3.7
    days = 30.0 * np.arange(months).repeat(shops)
    stars = stars_of(inputs, days) + random.normal(0, 0.1, len(days))
    return Cases(np.tile(range(shops), months), days, inputs, inputs[:, RATING], stars.clip(1, 5))


def by_lateness(inputs, days):
    return inputs[:, RATING] - inputs[:, LATE]


facts = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 5), st.integers(0, 200), st.integers(1, 5))
)


@settings(max_examples=50)
@given(facts, facts)
def test_nothing_from_a_day_onwards_changes_the_record_before_it(rows, more):
    later = [(shop, buyer, 100 + day, value) for shop, buyer, day, value in more]
    one, other = (
        Record(4, dict.fromkeys(Feature, Facts(np.array(each)))).before(100).inputs
        for each in ([row for row in rows if row[2] < 100], rows + later)
    )
    np.testing.assert_allclose(one, other)


def test_the_label_is_what_new_buyers_said_next():
    past = [(0, buyer, 10, 5) for buyer in range(5)]
    after = [(0, 0, 40, 5), *((0, buyer, 40, 2) for buyer in (5, 6, 7)), (0, 8, 95, 5)]
    cases = cases_of(Record(1, {Feature.RATING: Facts(np.array(past + after))}), now=1000)
    assert (cases.days, cases.plain_means, cases.stars) == ([30], [5], [2])


def test_no_earlier_label_reaches_into_the_later_cases():
    earlier, later = made_up(by_lateness).split()
    assert earlier.days.max() + HORIZON_DAYS == later.days.min()


def test_annealing_climbs_out_of_a_dip():
    def loss(chosen):
        return -1 if not chosen else 0 if len(chosen) == 4 else 0.01

    assert anneal(range(4), loss) == ()


def test_selection_finds_the_feature_that_matters_and_the_model_goes_live():
    cases = made_up(by_lateness)
    contest = hold_contest(cases)
    assert LATE in contest.recipe.columns
    assert len(contest.recipe.columns) <= 4
    assert contest.marks_of(contest.selected).macro_f1 > 0.85
    assert winner(cases, contest).score_weights[LATE] == pytest.approx(-1, abs=0.05)


def test_pca_is_used_where_noisy_features_measure_one_thing():
    cases, random = made_up(by_lateness), np.random.default_rng(1)
    quality = random.normal(0, 0.7, len(cases))
    cases.inputs[:] = quality[:, None] * DIRECTIONS + random.normal(0, 1, cases.inputs.shape)
    cases.stars[:] = 3.5 + quality + random.normal(0, 0.5, len(cases))
    few = np.arange(len(cases)) < 50
    assert select(cases[few], cases[~few]).components
    assert not select(*made_up(by_lateness).split()).components


def test_the_mean_goes_live_when_what_was_learned_stops_holding():
    cases = made_up(lambda inputs, days: inputs[:, RATING] - inputs[:, LATE] * (days < 300))
    contest = hold_contest(cases)
    assert contest
    assert winner(cases, contest) is PAST_MEAN


def test_too_few_shops_or_one_grade_for_all_hold_no_contest():
    assert hold_contest(made_up(by_lateness, shops=15)) is None
    assert hold_contest(made_up(lambda inputs, days: 4.8 + 0 * days)) is None


@pytest.mark.parametrize("components", [0, 3])
def test_no_fault_is_rewarded_whatever_the_data_say(components):
    cases = made_up(lambda inputs, days: inputs[:, RATING] + inputs[:, LATE])
    grader = fit(cases, Recipe(components=components))
    assert min(grader.grade_weights * DIRECTIONS) >= 0 <= min(grader.score_weights * DIRECTIONS)
    assert RATING in grader.columns


def test_a_store_with_enough_history_is_graded_by_the_svm(
    operator, report, client, sign_in, monkeypatch
):
    now = datetime(2026, 6, 1, tzinfo=UTC)  # the cases' days are fixed in the calendar
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    simulate_trade(shops=60, lines=24_000, reviewed=0.4)
    grading = grade_shops()
    assert grading.outcome == "model_won"
    assert set(Shop.objects.values_list("grade", flat=True)) == {"good", "average", "bad"}

    bad, good = (Shop.objects.filter(grade=each).first().slug for each in ("bad", "good"))
    reports = report(good), report(bad)
    effects = [{k: v["effect"] or 0 for k, v in each["figures"].items()} for each in reports]
    assert sum(effects[1].values()) < 0 < sum(effects[0].values())
    gap = sum(effects[0].values()) - sum(effects[1].values())
    assert reports[0]["score"] - reports[1]["score"] == pytest.approx(gap)
    assert "Hurts" in client.get(f"/seller/{bad}/grade/").text
    assert "come from a model" in client.get(f"/shops/{bad}/grade/").text
    sign_in(admin=True)
    assert f"{grading.marks['mean']['mse']:.3f}" in client.get("/dashboard/grades/").text

    monkeypatch.setattr(contests.Contest, "model_wins", False)
    grade_shops()
    assert "did not do better" in client.get("/dashboard/grades/").text
    assert report(bad)["method"] == "mean"
