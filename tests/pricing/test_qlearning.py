import numpy as np

from benchmarks import pricing_simulator as simulator
from pricing.policy.qlearning import Markets, learn_policies
from pricing.recipe import Recipe


def test_with_demand_known_it_nears_the_exact_optimum():
    world = simulator.smooth_world(8, seed=11)
    markets = Markets(world.buyers, world.cost, np.full(8, simulator.DELIVERY_CHANCE))
    best = world.best_profit()
    learned = world.profit(learn_policies(markets, Recipe())) / best
    assert (world.profit(simulator.FIXED_PRICE) / best).mean() < 0.97
    assert 0.99 < learned.mean() <= 1
