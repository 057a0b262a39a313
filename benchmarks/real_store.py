"""python -m benchmarks.real_store: fills the store at MARKETPLACE_HOME with public data."""

import os
import sys

import django

from benchmarks.datasets.files import require_datasets

NOTICE = (
    "An evaluation store of public research data. Nothing is for sale. "
    "Each product's specifications say what was made up for it, such as a missing price."
)


def main() -> None:
    require_datasets()
    if not os.environ.get("MARKETPLACE_HOME"):
        sys.exit("Set MARKETPLACE_HOME to a folder for this store, apart from your real one.")
    os.environ.update(DJANGO_SETTINGS_MODULE="marketplace.settings", MARKETPLACE_FETCH_URLS="false")
    django.setup()
    # These need Django to be set up.
    from benchmarks.datasets.abt_buy import load_abt_and_buy
    from benchmarks.datasets.clothing import clothing_reviews, load_clothing
    from benchmarks.datasets.orange_juice import load_orange_juice
    from benchmarks.datasets.toys import load_toys
    from core.store import current_store, describe_store, open_store
    from shops.models import Shop

    open_store()
    if Shop.objects.exists() and current_store.get().notice != NOTICE:
        sys.exit("This store has shops of its own. Point MARKETPLACE_HOME at a new folder.")
    describe_store(name="Research Market", notice=NOTICE)
    load_abt_and_buy()
    load_toys()
    load_orange_juice()
    load_clothing(clothing_reviews())
    print("Loaded. `manage.py up` opens the store, and its first tick trains the four models.")


if __name__ == "__main__":
    main()
