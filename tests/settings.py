"""The product's settings, pointed away from any real store before they are read."""

import atexit
import os
import shutil
import tempfile

if "MARKETPLACE_TEST_HOME" not in os.environ:  # training subprocesses inherit these
    _home = tempfile.mkdtemp(prefix="marketplace-tests-")
    atexit.register(shutil.rmtree, _home, ignore_errors=True)
    for _name in [name for name in os.environ if name.startswith("MARKETPLACE_")]:
        if _name != "MARKETPLACE_DATASETS":
            del os.environ[_name]
    os.environ.update(
        MARKETPLACE_TEST_HOME=_home,
        MARKETPLACE_HOME=_home,
        MARKETPLACE_FETCH_URLS="false",
        MARKETPLACE_SENTIMENT_MODEL="off",
        EMAIL_URL="",
        STRIPE_SECRET_KEY="",
        STRIPE_WEBHOOK_SECRET="",
        DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
        REDIS_URL=os.environ.get("TEST_REDIS_URL", ""),
    )

from marketplace.settings import *  # noqa: F403
from marketplace.settings import DATABASES, HOME

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # subprocesses open it too

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STRIPE_API_BASE = "nowhere:"  # opens no connection. tests/fake_stripe.py puts itself here
