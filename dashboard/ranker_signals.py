"""Which signals count in a version of the recommender, for its run's page."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy

from recommend.ranker.settings import LEAST_GAIN
from runs.models import ModelRun, ModelVersion
from runs.versions import read_facts

# A signal that is not listed here shows under its own name.
_WORDS = {
    "text": gettext_lazy("Similar text"),
    "item_knn": gettext_lazy("Chosen by the same shoppers (item KNN)"),
    "bought_together": gettext_lazy("Bought in the same order"),
    "follows": gettext_lazy("Often chosen next"),
    "precedes": gettext_lazy("Often chosen before"),
    "follows_same_day": gettext_lazy("Chosen next on the same day"),
    "precedes_same_day": gettext_lazy("Chosen before on the same day"),
    "follows_lately": gettext_lazy("Chosen next in recent weeks"),
    "follows_twice": gettext_lazy("Chosen two steps later"),
    "text_then_follows": gettext_lazy("Chosen after similar products"),
    "follows_then_text": gettext_lazy("Similar to what is chosen next"),
    "text_twice": gettext_lazy("Similar to similar products"),
    "user_knn": gettext_lazy("Chosen by like shoppers (user KNN)"),
    "searches": gettext_lazy("The shopper's recent searches"),
    "recent_sales": gettext_lazy("Recent sales"),
    "sales_at_last_visit": gettext_lazy("Sales around the shopper's last visit"),
    "link_svd": gettext_lazy("Alike in what comes before and after (SVD)"),
    "choice_svd": gettext_lazy("Alike in who chooses them (SVD)"),
    "age": gettext_lazy("The product's age"),
    "brand": gettext_lazy("Same brand"),
    "category": gettext_lazy("Same category"),
    "price_level": gettext_lazy("Price level"),
    "rating_svd": gettext_lazy("Predicted stars"),
    "sentiment": gettext_lazy("Review sentiment"),
    "crowd": gettext_lazy("The kind of shopper who chooses it"),
    "habits": gettext_lazy("The shopper's habits"),
}


class SignalRow(NamedTuple):
    name: Any
    weight: float  # in the blend
    is_in_network: bool


class Signals(NamedTuple):
    rows: list[SignalRow]
    network_share: float


def signals_of(run: ModelRun) -> Signals | None:
    """None unless the run made a version of this recommender, and that is still kept and whole."""
    if run.model != "recommend":
        return None
    try:
        facts = read_facts(run.version)
        ranker, gains = facts["ranker"], facts["findings"]["gains"]
    except (ModelVersion.DoesNotExist, OSError, ValueError, KeyError):
        return None
    weights, share = ranker["blend"]["weights"], 1 - ranker["judges"]["blend"]
    rows = [
        SignalRow(
            _WORDS.get(name, name.replace("_", " ").capitalize()),
            weights.get(name, 0),
            is_in_network=share > 0 and gains.get(name, 0) > LEAST_GAIN,
        )
        for name in ranker["signals"]
    ]
    return Signals(rows, share)
