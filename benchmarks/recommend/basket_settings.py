"""python -m benchmarks.recommend.basket_settings: the cart's settings on validation orders."""

from importlib import import_module

from benchmarks.datasets.files import require_datasets
from benchmarks.isolation import in_store


def _search() -> None:
    import_module("benchmarks.recommend.baskets").search_settings()  # once the store is set up


if __name__ == "__main__":
    require_datasets()
    in_store(_search)
