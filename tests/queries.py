from contextlib import contextmanager
from unittest import mock

from django.db import connection
from django.test.utils import CaptureQueriesContext


@contextmanager
def counted_queries():
    """What a process reads again each second stays fresh meanwhile, or the count would vary."""
    with (
        mock.patch("core.refreshing.time", monotonic=lambda: 0.0),
        CaptureQueriesContext(connection) as queries,
    ):
        yield queries
