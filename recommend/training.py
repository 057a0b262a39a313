from dataclasses import asdict

import numpy as np
from django.utils.translation import gettext_noop

from recommend.again import fit_habits
from recommend.audience.training import fit_clusters
from recommend.baskets import category_pairs
from recommend.likes import liked_together
from recommend.loading import load_behaviour
from recommend.ranker.fitting import fit_recommender
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.trial import next_product_trial
from recommend.stars.fitting import fit_ratings
from recommend.stars.trial import shop_star_errors
from recommend.steps import Act, cut
from recommend.trending import fit_trending
from recommend.weights.cases import Case
from recommend.weights.training import weights_part
from runs.registry import Fitted, NothingToLearnError, Trainer
from runs.scoring import Trial
from search.live import live_catalog


class RecommendTrainer(Trainer[RecommendSettings]):
    settings_type = RecommendSettings

    def __init__(self) -> None:
        self._behaviour = load_behaviour()
        self._catalog = live_catalog.get()
        self._cases: dict[RecommendSettings, list[Case]] = {}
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
        cases = self._cases[settings] = []
        return next_product_trial(
            self._behaviour.steps, self._catalog.base.similar, settings, cases
        )

    def side_scores(self) -> dict[str, float]:
        return shop_star_errors(self._behaviour.shop_steps)

    def fit(self, settings: RecommendSettings) -> Fitted:
        """Each part is opened by itself, from the arrays and facts under its own names."""
        recommender = fit_recommender(self._behaviour.steps, settings)
        parts = [
            Fitted(recommender.arrays(), {"ranker": asdict(settings)}),
            Fitted(fit_ratings(self._behaviour.shop_steps).arrays("shops")),
            Fitted(liked_together(self._behaviour.shop_steps).arrays("liked_shops")),
            weights_part(
                self._cases.get(settings, []), cut(self._behaviour.steps)[1], self._catalog.shelf
            ),
            Fitted(liked_together(self._behaviour.steps).arrays("liked")),
            Fitted(
                category_pairs(self._behaviour.steps, self._catalog.shelf.categories).arrays(
                    "category_pairs"
                )
            ),
            fit_trending(self._behaviour.steps),
            fit_habits(self._behaviour.steps, self._catalog.shelf.categories),
            fit_clusters(self._behaviour.steps, self._catalog),
        ]
        return Fitted(
            {name: array for part in parts for name, array in part.arrays.items()},
            {name: fact for part in parts for name, fact in part.facts.items()},
        )
