from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.datasets.files import DATASETS
from benchmarks.datasets.simulated_shopping import simulated_events
from benchmarks.recommend import protocols
from benchmarks.recommend.metrics import first_ten, gains, ndcg, other_metrics
from benchmarks.recommend.peers import IMPLICIT, POPULARITY, SURPRISE, TEXT, Peer, answers_of
from benchmarks.recommend.shopping import Shopping, beauty, toys
from benchmarks.recommend.store import Store
from search.neighbours import Scores
from tests.needs import need


def shopping_of(rows, products=20):
    """From (customer, product, time)."""
    catalog = pd.DataFrame({"title": [f"Thing{number}" for number in range(products)]})
    rows = pd.DataFrame(rows, columns=["customer", "product", "time"])
    return Shopping(catalog, rows.assign(event="purchase"))


def clubs():
    """Each customer takes five of the six products of their club, whose titles share a word."""
    chance = np.random.default_rng(0)
    rows = [
        (customer, 6 * (customer % 20) + product, 1_700_000_000 + 60 * (5 * customer + step))
        for customer in range(400)
        for step, product in enumerate(chance.permutation(6)[:5])
    ]
    titles = [f"Club{number // 6} thing{number}" for number in range(120)]
    return replace(shopping_of(rows), catalog=pd.DataFrame({"title": titles}))


def test_the_last_row_is_left_out_in_the_files_order():
    rows = [(1, 5, 10), (2, 3, 10), (1, 9, 20), (1, 4, 20), (2, 1, 30), (3, 7, 40)]
    split = protocols.last_left_out(shopping_of(rows))
    assert split.targets.to_dict() == {1: 4, 2: 1}
    assert [seen.tolist() for seen in split.seen] == [[5, 9], [3]]
    assert split.known.rows["product"].tolist() == [5, 3, 9, 7]


def test_rows_are_shuffled_only_within_their_day():
    rows = [(who, product, product // 2) for who in range(50) for product in range(4)]
    assert set(protocols.same_day_shuffled(shopping_of(rows)).targets) == {2, 3}


def test_a_time_cut_knows_nothing_later_and_asks_only_of_returning_customers():
    earlier = [(number % 5, number // 5, number) for number in range(36)]
    later = [(1, 15, 100), (1, 14, 101), (9, 13, 102), (2, 12, 103)]
    split = protocols.time_cut(shopping_of(earlier + later))
    assert len(split.known.rows) == 36
    assert split.targets.to_dict() == {1: 15, 2: 12}
    assert [each.tolist() for each in split.later] == [[15, 14], [12]]


def test_new_products_have_no_known_row():
    split = protocols.new_products(clubs())
    unknown = set(range(120)) - set(split.known.rows["product"])
    assert len(unknown) == 12
    assert set(split.targets) == unknown


def test_a_tie_counts_against_each_product():
    assert first_ten(np.arange(3), np.array([1.0, 2, 2])) == {0: 3, 1: 2, 2: 2}
    assert first_ten(np.arange(12), np.array([9.0, *[1] * 11])) == {0: 1}
    assert first_ten(np.arange(12), -np.arange(12.0)) == {at: at + 1 for at in range(10)}


def test_metrics_by_hand():
    known = shopping_of([(1, 0, 0), (2, 0, 0), (3, 0, 0)])
    later = shopping_of([(1, 5, 1), (2, 6, 1), (2, 7, 2), (3, 8, 1)]).rows
    split, answers = protocols.Split(known, later), [{4: 1, 3: 2, 5: 3}, {7: 1}, {}]
    assert gains(answers, split).tolist() == [0.5, 0, 0]
    assert other_metrics(answers, split) == pytest.approx(
        {
            "HR@10": 1 / 3,
            "precision@10": 0.2 / 3,
            "recall@10": 1.5 / 3,
            "F1@10": (2 / 11 + 2 / 12) / 3,
            "catalog coverage": 4 / 20,
        }
    )


@pytest.mark.parametrize("peer", [*IMPLICIT, TEXT], ids=lambda peer: peer.name)
def test_peers_find_a_plain_pattern_and_repeat_nothing(peer):
    split = protocols.last_left_out(clubs())
    peer = replace(peer, grid=peer.grid[:1])
    answers = answers_of(peer.tuned(split, protocols.last_left_out), split)
    assert ndcg(answers, split) > 0.6
    pairs = zip(answers, split.seen, strict=True)
    assert not any(answer.keys() & seen.tolist() for answer, seen in pairs)


def test_surprise_ranks_by_stars():
    rows = [(who, product, 0) for who in range(30) for product in range(20) if product != who % 20]
    known = shopping_of(rows)
    known.rows["rating"] = np.where(known.rows["product"] == 7, 5, 2)
    scores = SURPRISE.fit(known, *SURPRISE.grid[0])(np.arange(30))
    assert set(scores.argmax(axis=1)) == {7}


def test_a_peer_is_tuned_without_the_test_rows_and_refitted_with_the_validation_rows():
    fitted = []

    def fit(known, setting):
        fitted.append((len(known.rows), setting))
        return TEXT.fit(known, 1) if setting == "good" else POPULARITY.fit(known)

    split = protocols.last_left_out(clubs())
    Peer("", fit, [("bad",), ("good",)]).tuned(split, protocols.last_left_out)
    assert fitted == [(1200, "bad"), (1200, "good"), (1600, "good")]


def test_a_store_answers_in_the_splits_own_numbers(operator, monkeypatch):
    monkeypatch.setattr("benchmarks.recommend.store.train", operator.train)
    store = Store(protocols.last_left_out(clubs()))
    assert [len(history.steps) for history in store.histories] == [4] * 400
    assert not np.isin(store.target_ids[0], store.histories[0].seen)
    targets = iter(store.target_ids)

    def oracle(history):
        """What was seen comes first, and must not count."""
        return Scores(np.append(history.seen, next(targets)), np.array([2.0, 2, 2, 2, 1]))

    assert gains(store.answers(store.histories, oracle), store.split).tolist() == [1] * 400
    assert ndcg(store.answers(store.replayed()), store.split) > 0.5
    assert ndcg(store.shown(), store.split) > 0.3


def test_simulated_shopping_has_its_size_and_long_tails():
    events = simulated_events(np.arange(2000) % 40, 40_000)
    assert len(events) == 40_000
    assert events.time.is_monotonic_increasing
    for column in ("shopper", "product"):
        counts = events[column].value_counts()
        assert counts.max() > 10 * counts.median()


@pytest.mark.parametrize(("data", "hits"), [(beauty, 0.011), (toys, 0.009)])
def test_popularity_scores_what_is_known_of_the_data(data, hits):
    need(DATASETS.is_dir(), "the public data sets (MARKETPLACE_DATASETS)")
    shopping = data()
    split = protocols.last_left_out(shopping)
    answers = answers_of(POPULARITY.fit(protocols.last_left_out(split.known).known), split)
    assert round(other_metrics(answers, split)["HR@10"], 3) == hits
    assert round(ndcg(answers, split), 3) == 0.005

    small = protocols.small_store(shopping, seed=0)
    assert 490 < len(small.known.rows) <= 500
    assert small.held_out["product"].max() < len(small.known.catalog) == 200
