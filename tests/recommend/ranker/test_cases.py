"""What is held out must be in no history and in no table."""

import numpy as np
import pytest

from recommend.ranker import learning
from recommend.ranker.past import Past
from recommend.ranker.trial import next_product_trial
from recommend.steps import Act, cut
from tests.recommend.ranker.stores import catalog_of, in_order, learner_of, random_steps, step

CATALOG = catalog_of(100, 5)
STEPS = random_steps(1500, 100, 150)


def pairs(rows):
    return set(rows[["shopper", "item"]].tolist())


def histories(cases):
    return [
        cases.interests[end - n : end] for end, n in zip(cases.ends, cases.lengths, strict=True)
    ]


@pytest.fixture
def fitted_on(monkeypatch):
    """The steps of each set of tables, as it is fitted."""
    seen = []
    monkeypatch.setattr(
        learning, "Past", lambda steps, *more: seen.append(steps.copy()) or Past(steps, *more)
    )
    return seen


def test_no_target_is_in_its_tables_or_its_history(fitted_on):
    kinds_met = 0
    for _, kinds in learner_of(CATALOG).held_out(STEPS):
        known = pairs(fitted_on[-1][fitted_on[-1]["act"] != Act.SEARCH])
        for cases in kinds:
            kinds_met += 1
            assert known.isdisjoint(pairs(cases.targets))
            for history, target in zip(histories(cases), cases.targets, strict=True):
                assert set(history["shopper"].tolist()) == {target["shopper"]}
                assert target["item"] not in history["item"][history["is_seen"]]
                assert history["time"].max() < target["began"]
    assert kinds_met > 4


def test_the_trial_fits_nothing_on_the_newest_tenth(fitted_on):
    assert next_product_trial(learner_of(CATALOG, fewest_lessons=10**6), STEPS, CATALOG.goods)
    assert max(each["time"].max() for each in fitted_on) < cut(STEPS)[1]["time"].min()


def test_with_nothing_to_learn_the_trial_finds_nothing():
    """A leak of the targets would show as a score far above chance."""
    catalog, steps = catalog_of(400, 5), random_steps(4000, 400, 500)
    trial = next_product_trial(learner_of(catalog, fewest_lessons=50), steps, catalog.goods).trial
    assert len(trial.outcomes) > 200
    assert np.mean(trial.outcomes > 0) < 3 * 10 / 400


def test_the_search_that_found_a_target_stays_in_its_history():
    """Or else training would only ever see searches whose results were passed over."""
    steps = in_order([step(1), step(20, Act.SEARCH, day=1), step(20, day=2)])
    _, (cases,) = next(learner_of(CATALOG).held_out(steps))
    assert cases.targets["item"].tolist() == [20]
    assert histories(cases)[0][["item", "is_seen"]].tolist() == [(1, True), (20, False)]
