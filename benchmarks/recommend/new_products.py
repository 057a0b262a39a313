"""Next products that are in the catalog, but have no event yet."""

from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure
from benchmarks.recommend.metrics import Answer, ndcg
from benchmarks.recommend.peers import TEXT, answers_of
from benchmarks.recommend.protocols import last_left_out, new_products, products_made_new
from benchmarks.recommend.shopping import DATA_SETS
from benchmarks.recommend.store import Store
from recommend.live import taste_of
from search.live import live_catalog
from search.neighbours import Scores

_WORDS = {"new": "products uploaded after opening", "unchosen": "opening stock that nobody chose"}


def measure(data: str, part: str) -> Iterator[Figure]:
    """The other peers know a product only by its events, so they would score nothing."""
    shopping = DATA_SETS[data]()
    split, new = new_products(shopping), products_made_new(shopping)
    store = Store(split, uploaded_later=new if part == "new" else None)
    store.train()
    ids, catalog = np.sort(store.product_ids[new]), live_catalog.get()
    among_new = store.answers(
        store.replayed(), lambda history: Scores(ids, taste_of(history, catalog).of(ids))
    )
    ranker = TEXT.tuned(split, last_left_out)
    theirs, shown = answers_of(ranker, split), store.shown()

    def share_new(answers: list[Answer]) -> float:
        return float(np.isin([product for answer in answers for product in answer], new).mean())

    figures = {
        "NDCG@10 of the score among all products": (
            ndcg(store.answers(store.replayed()), split),
            ndcg(theirs, split),
        ),
        "NDCG@10 of the score among the new": (
            ndcg(among_new, split),
            ndcg(answers_of(ranker, split, new), split),
        ),
        "NDCG@10 of the list that shoppers see": (ndcg(shown, split), ndcg(theirs, split)),
        "their share of that list's places": (share_new(shown), share_new(theirs)),
    }
    for name, (ours, peer) in figures.items():
        yield Figure(
            f"{data.title()}, {_WORDS[part]}, {name}", ours, TEXT.name, peer, is_judged=False
        )
