"""oscar_store.py FOLDER STEP: runs in django-oscar's own environment, and prints one JSON object.

The set-up favours Oscar: saving a product updates no search index, SQLite syncs rarely, and the
cache has room for every category.
"""

import json
import logging
import sys
import time
from pathlib import Path

import django
import oscar
import oscar.defaults
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from oscar.core.loading import get_class


def set_up(folder: Path) -> None:
    shipped = {name: value for name, value in vars(oscar.defaults).items() if name.isupper()}
    del shipped["HAYSTACK_SIGNAL_PROCESSOR"]
    settings.configure(
        **shipped,
        INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
        SECRET_KEY="only a benchmark",
        SITE_ID=1,
        STATIC_URL="/static/",
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
        CACHES={
            "default": {
                "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
                "OPTIONS": {"MAX_ENTRIES": 10**6},
            }
        },
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": folder / "store.sqlite3",
                "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"},
            }
        },
    )
    django.setup()


def import_catalog(folder: Path) -> dict[str, float]:
    call_command("migrate", verbosity=0, skip_checks=True)
    importer = get_class("partner.importers", "CatalogueImporter")(logging.getLogger("oscar"))
    started = time.process_time()
    importer.handle(str(folder / "catalog.csv"))
    return {
        "cpu_seconds": time.process_time() - started,
        "products": apps.get_model("catalogue", "Product").objects.count(),
    }


STEPS = {"import": import_catalog}

if __name__ == "__main__":
    set_up(Path(sys.argv[1]))
    print(json.dumps(STEPS[sys.argv[2]](Path(sys.argv[1]))))
