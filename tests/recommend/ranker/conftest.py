import warnings

import pytest


@pytest.fixture(autouse=True)
def _numpy_warnings_fail():
    with warnings.catch_warnings(category=RuntimeWarning, action="error"):
        yield
