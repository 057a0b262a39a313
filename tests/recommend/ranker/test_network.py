"""What the network learns, in a store whose shoppers follow planted leanings."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from recommend.ranker import learning, teaching
from recommend.ranker.cases import last_choices
from recommend.ranker.interests import INTEREST
from recommend.ranker.lessons import Lessons
from recommend.ranker.network import Network, Task
from recommend.ranker.recommender import Recommender
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.signals import SIGNALS
from recommend.ranker.signals.signal import Signal
from recommend.ranker.tables import Tables
from recommend.ranker.taste import Taste
from recommend.ranker.trial import scores_for
from recommend.steps import Act
from tests.recommend.ranker.stores import (
    catalog_of,
    in_order,
    learner_of,
    random_steps,
    shelf_of,
    step,
    taste,
)

PRODUCTS, WIDTH = 2400, 48
IDS = np.arange(PRODUCTS + 1)
IS_DEAR, IS_PRAISED, BRANDS = IDS % 2 > 0, IDS // 2 % 2 > 0, 1 + IDS // 4 % 2
CATALOG = catalog_of(PRODUCTS, WIDTH, prices=np.where(IS_DEAR, 9000, 1000), brands=BRANDS)


class Noise(Signal):
    def describe(self, shoppers, candidates):
        return (np.sin(candidates.ids * 12.9898 + shoppers.latest[:, None]) ** 2)[:, None]


def planted_steps():
    """Each keeps to a shelf, and leans to a price level, an unstated brand and what is praised.

    The shoppers are too few for a leaning to show in what follows what.
    """
    random = np.random.default_rng(0)
    for item in IDS[1:]:  # either opinion counts fully as a choice
        yield step(item, Act.REVIEW, by=-item, polarity=1 if IS_PRAISED[item] else 0.5)
    for by in range(1, 901):
        own = random.integers(1, PRODUCTS + 1)
        shelf = np.array(shelf_of(own, WIDTH))
        odds = 8.0 ** np.sum(
            [IS_DEAR[shelf] == IS_DEAR[own], BRANDS[shelf] == BRANDS[own], IS_PRAISED[shelf]], 0
        )
        for item in random.choice(shelf, 3, replace=False, p=odds / odds.sum()):
            yield step(item, by=by, day=1 + by / 100)


@pytest.fixture(scope="module")
def learned():
    steps = in_order(planted_steps())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "SIGNALS", (*SIGNALS, Noise("noise")))
        learner = learner_of(CATALOG)
        learner.learn(steps)
        learner.learn_more([])
        return learner.recommender(steps), learner.findings


def scores(recommender, item, goods=CATALOG.goods):
    """Of the rest of the shelf, for a shopper who has viewed this one."""
    ids = np.setdiff1d(shelf_of(item, WIDTH), item)
    return ids, taste(recommender, goods, step(item, day=10)).of(ids)


def with_tables(recommender, **arrays):
    return replace(recommender, tables=Tables({**recommender.tables.arrays, **arrays}))


@pytest.mark.parametrize("item", [1, 2])
def test_a_price_level_is_learned(learned, item):
    swapped = replace(CATALOG.goods, prices=np.where(IS_DEAR ^ (item != IDS), 9000, 1000))
    (ids, before), (_, after) = scores(learned[0], item), scores(learned[0], item, swapped)
    was_theirs = IS_DEAR[ids] == IS_DEAR[item]
    assert np.median(after[was_theirs] / before[was_theirs]) < 0.7
    assert np.median(after[~was_theirs] / before[~was_theirs]) > 1.4


def test_sentiment_is_learned(learned):
    sentiment = learned[0].tables.arrays["sentiment"].copy()
    sentiment[:-2] = sentiment[IDS[:-1] ^ 2]  # praised and unpraised change places
    (ids, before), (_, after) = (
        scores(each, 50) for each in (learned[0], with_tables(learned[0], sentiment=sentiment))
    )
    assert np.median((after / before)[IS_PRAISED[ids]]) < 0.7


def test_an_imputed_brand_helps(learned):
    brands = learned[0].tables.arrays["brands"].copy()
    brands[50] = 3 - brands[50]
    (ids, before), (_, after) = (
        scores(each, 50) for each in (learned[0], with_tables(learned[0], brands=brands))
    )
    assert np.median((after / before)[BRANDS[ids] == BRANDS[50]]) < 0.7


def test_noise_gets_no_weight(learned):
    recommender, findings = learned
    assert findings.gains["noise"] < 1 < 3 < findings.gains["price_level"]
    *_, noise, _blend = recommender.network.scaling.factors
    assert noise == 0


def test_a_dropped_signal_is_not_worked_out_and_no_score_changes(learned, monkeypatch):
    recommender = learned[0]
    dropped = set(recommender.network.signals) - set(recommender.network.trimmed().signals)
    assert {"noise"} < dropped
    assert dropped & {each.name for each, _ in recommender.proposers}
    with monkeypatch.context() as patch:
        patch.setattr(Network, "trimmed", lambda network: network)
        _, with_all = scores(replace(recommender), 7)
    monkeypatch.setattr(Noise, "describe", None)
    np.testing.assert_allclose(scores(replace(recommender), 7)[1], with_all, rtol=1e-4)


def test_a_store_of_views_has_no_say_on_purchases(learned):
    assert not learned[0].network.outputs[:, [Task.PURCHASE, Task.STARS]].any()


def test_one_shopper_alone_scores_as_in_a_batch(learned):
    """So a page gets the features that training saw."""
    recommender = learned[0]
    steps = random_steps(500, 200, 60, days=12)
    earlier, cases = last_choices(steps, 100)
    cases = replace(cases, is_returning=np.arange(len(cases)) % 2 > 0)
    assert len(cases) > 48
    for some, shoppers in cases.in_batches(recommender, CATALOG.goods):
        ids = recommender.candidates(shoppers)
        together = scores_for(recommender, some, shoppers, ids)
        for at, target in enumerate(some.targets):
            own = earlier[earlier["shopper"] == target["shopper"]]
            alone = Taste(recommender, CATALOG.goods, own, is_returning=some.is_returning[at])
            if len(alone.leads.ids):
                assert alone.leads.ids.tolist() == sorted(ids[at][ids[at] > 0])
                np.testing.assert_allclose(alone.leads.at(ids[at]), together[at], rtol=1e-3)


def test_a_stored_recommender_scores_as_it_did(learned, monkeypatch):
    monkeypatch.setattr("recommend.ranker.recommender.SIGNALS", learned[0].signals)
    opened = Recommender.stored(learned[0].arrays(), learned[0].facts())
    np.testing.assert_array_equal(scores(opened, 7)[1], scores(learned[0], 7)[1])


def lessons(count=600, *, pull=3, has_purchases=False, has_stars=False):
    """The first feature tells the target, the second if it is bought, and the third its stars."""
    random = np.random.default_rng(0)
    features = random.random((count, 8, 5), np.float32)
    features[:, 0, 0] += pull * random.random(count)
    targets = np.zeros(count, INTEREST)
    targets["is_bought"] = (features[:, 0, 1] > 0.5) & has_purchases
    targets["stars"] = 1 + 4 * features[:, 0, 2] if has_stars else np.nan
    names = np.array(["next", "bought", "stars", "noise", "blend"])
    return Lessons(features, np.ones((count, 8), np.float32), targets, np.zeros(count, bool), names)


@pytest.mark.parametrize("has_purchases", [True, False])
@pytest.mark.parametrize("has_stars", [True, False])
def test_each_task_is_learned_where_the_data_has_it(has_purchases, has_stars):
    given = lessons(has_purchases=has_purchases, has_stars=has_stars)
    network = teaching.teach(given, RecommendSettings(most_epochs=3)).network
    outputs = network(given.features)
    assert np.mean(outputs[..., Task.NEXT].argmax(axis=1) == 0) > 0.6
    for task, feature, is_there in ((Task.PURCHASE, 1, has_purchases), (Task.STARS, 2, has_stars)):
        if is_there:
            assert np.corrcoef(outputs[:, 0, task], given.features[:, 0, feature])[0, 1] > 0.8
        else:
            assert not outputs[..., task].any()


def test_numpy_computes_what_torch_does():
    given, settings = lessons(has_purchases=True, has_stars=True), RecommendSettings(most_epochs=1)
    given = replace(given, is_returning=np.arange(len(given)) % 2 > 0)
    network = teaching.teach(given, settings).network
    outputs, stars = torch.tensor(network(given.features)), given.targets["stars"]
    logits = outputs[..., Task.NEXT].clone()
    logits[given.is_returning] += outputs[given.is_returning][..., Task.RETURNING]
    signs = torch.tensor(np.where(given.targets["is_bought"], 1, -1))
    side = -(signs * outputs[:, 0, Task.PURCHASE]).sigmoid().log()
    side += (outputs[:, 0, Task.STARS] - torch.tensor(stars - stars.mean())) ** 2
    by_numpy = teaching._SIDE_TASK * side - logits.log_softmax(1)[:, 0]
    by_torch = teaching._Pupil(given, network, settings).losses([network], np.arange(len(given)))[0]
    np.testing.assert_allclose(by_numpy, by_torch, atol=1e-4)


def test_learning_stops_once_validation_stops_improving():
    taught = teaching.teach(lessons(200, pull=0), RecommendSettings(most_epochs=50))
    assert len(taught.losses) == np.argmin(taught.losses) + 3 < 10
