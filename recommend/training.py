import logging
from dataclasses import asdict, replace
from functools import cached_property

import numpy as np
from django.utils.translation import gettext_noop

from recommend.again import fit_habits
from recommend.audience.training import fit_clusters
from recommend.baskets import category_pairs
from recommend.brands import brands_by_product
from recommend.goods import goods_of
from recommend.likes import liked_together
from recommend.loading import load_behaviour, verified_shop_steps
from recommend.ranker.learning import Learner
from recommend.ranker.past import Catalog
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.trial import Tried, next_product_trial
from recommend.stars.fitting import fit_ratings
from recommend.stars.trial import shop_star_errors
from recommend.steps import Act, cut
from recommend.trending import fit_trending
from recommend.weights.training import weights_part
from runs.registry import Fitted, NothingToLearnError, Trainer
from runs.scoring import Trial
from search.live import live_catalog

logger = logging.getLogger(__name__)


class RecommendTrainer(Trainer[RecommendSettings]):
    settings_type = RecommendSettings

    def __init__(self) -> None:
        self._behaviour = load_behaviour()
        self._catalog = live_catalog.get()  # read second, so that it has every step's product
        self._tried: dict[RecommendSettings, tuple[Learner, Tried | None]] = {}
        has_steps = len(self._behaviour.steps) or len(self._behaviour.shop_steps)
        if not has_steps and not self._catalog.shelf.listed.any():
            raise NothingToLearnError(gettext_noop("There are no products yet."))

    def data_size(self) -> dict[str, int]:
        steps = self._behaviour.steps
        return {
            gettext_noop("events"): int(np.count_nonzero(steps["act"] != Act.REVIEW)),
            gettext_noop("product ratings"): int(np.count_nonzero(~np.isnan(steps["stars"]))),
            gettext_noop("shop ratings"): len(self._behaviour.shop_steps),
            gettext_noop("shoppers"): len(np.unique(steps["shopper"])),
            gettext_noop("products"): len(np.unique(steps["item"])),
        }

    def trial(self, settings: RecommendSettings) -> Trial | None:
        _, tried = self._learned(settings)
        return tried.trial if tried else None

    def side_scores(self) -> dict[str, float]:
        return shop_star_errors(self._behaviour.shop_steps)

    def fit(self, settings: RecommendSettings) -> Fitted:
        """Each part is opened by itself, from the arrays and facts under its own names."""
        steps, shop_steps = self._behaviour.steps, self._behaviour.shop_steps
        shelf, (learner, tried) = self._catalog.shelf, self._learned(settings)
        if not tried:
            learner.learn(steps)
        learner.learn_more(tried.lessons if tried else [])
        logger.info("Finding collections, segments, trends and what goes together")
        parts = [
            Fitted(fit_ratings(shop_steps).arrays("shops")),
            Fitted(fit_ratings(verified_shop_steps()).arrays("buyers")),
            Fitted(liked_together(shop_steps).arrays("liked_shops")),
            weights_part(tried.cases if tried else [], cut(steps)[1], shelf),
            Fitted(liked_together(steps).arrays("liked")),
            Fitted(category_pairs(steps, shelf.categories).arrays("category_pairs")),
            fit_trending(steps),
            fit_habits(steps, shelf.categories),
            fit_clusters(steps, self._catalog),
        ]
        recommender = learner.recommender(steps)
        facts = {"ranker": recommender.facts(), "findings": asdict(learner.findings)}
        parts.append(Fitted(recommender.arrays(), facts))
        return Fitted(
            {name: array for part in parts for name, array in part.arrays.items()},
            {name: fact for part in parts for name, fact in part.facts.items()},
        )

    def _learned(self, settings: RecommendSettings) -> tuple[Learner, Tried | None]:
        """The final model goes on from what its trial learned."""
        if settings not in self._tried:
            learner = Learner(self.products, settings)
            tried = next_product_trial(learner, self._behaviour.steps, self.products.goods)
            self._tried[settings] = learner, tried
        return self._tried[settings]

    @cached_property
    def products(self) -> Catalog:
        """What was chosen in the past is learned from, whether or not it is in stock today."""
        goods = goods_of(self._catalog.base, self._catalog.shelf)
        size = len(goods.offered)
        return Catalog(replace(goods, offered=np.arange(size) > 0), *brands_by_product(size))
