"""Made-up stores as arrays, for the tests of the ranker. Product ids start at 1."""

import numpy as np

from recommend.ranker.learning import Learner
from recommend.ranker.past import Catalog
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.tables import Goods
from recommend.ranker.taste import Taste
from recommend.steps import DAY, STEP, Act
from search.neighbours import SparseRows

START = 1_700_000_000
QUICK = {"factors": 4, "tuning_tries": 30, "hidden_units": 16}


def step(item, act=Act.VIEW, *, day=0, by=1, stars=np.nan, polarity=np.nan, order=0):
    return by, item, START + day * DAY, act, stars, polarity, order


def in_order(rows):
    steps = np.array(list(rows), STEP)
    return steps[steps["time"].argsort(kind="stable")]


def shelf_of(item, width):
    """The products of one shelf are alike in text, and unlike all others."""
    first = (item - 1) // width * width + 1
    return range(first, first + width)


def catalog_of(count, width, *, categories=0, prices=1000, brands=0, stated=False):
    """Each of the others is one value for all products, or one for each from id 0."""

    def by_id(values):
        filled = np.broadcast_to(values, count + 1).copy()
        filled[0] = 0
        return filled

    rows = [[], *([n for n in shelf_of(id_, width) if n != id_] for id_ in range(1, count + 1))]
    ids = np.array([id_ for row in rows for id_ in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    similar = SparseRows(starts, ids, np.full(len(ids), 0.5, np.float32))
    usual = np.full(np.max(categories) + 1, np.log(prices).mean(), np.float32)
    goods = Goods(similar, by_id(categories), by_id(prices), usual, by_id(True))
    return Catalog(goods, by_id(brands), by_id(stated))


def learner_of(catalog, **settings):
    return Learner(catalog, RecommendSettings(**QUICK | settings))


def trained(catalog, steps, **settings):
    learner = learner_of(catalog, **settings)
    learner.learn(steps)
    learner.learn_more([])
    return learner.recommender(steps)


def taste(recommender, goods, *rows, is_returning=False):
    return Taste(recommender, goods, in_order(rows), is_returning=is_returning)


def random_steps(count, products, shoppers, *, seed=0, days=400):
    """Of every act, with no pattern but that some purchases share an order."""
    random = np.random.default_rng(seed)
    steps = np.zeros(count, STEP)
    steps["shopper"] = random.integers(1, shoppers + 1, count)
    steps["item"] = random.integers(1, products + 1, count)
    steps["time"] = START + np.sort(random.random(count)) * days * DAY
    steps["act"] = random.choice(list(Act), count, p=[0.3, 0.1, 0.3, 0.1, 0.05, 0.05, 0.1])
    is_review = steps["act"] == Act.REVIEW
    steps["stars"] = np.where(is_review, random.integers(1, 6, count), np.nan)
    steps["polarity"] = np.where(is_review, random.uniform(-1, 1, count), np.nan)
    steps["basket"] = steps["shopper"] * (steps["act"] == Act.PURCHASE)
    return steps
