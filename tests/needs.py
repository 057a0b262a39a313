import os

import pytest


def need(available, what):
    """Skip on a user's machine, but never in CI."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
