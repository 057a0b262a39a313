"""The inbox's pages and jobs in one shop with 100,000 simulated reviews."""

import io
import re
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from accounts.models import User
from benchmarks.figures import Figure
from benchmarks.page_meter import visit
from core.bulk import insert_for_ids, insert_rows
from reviews.aspects.kinds import Aspect
from reviews.inbox.trends.storing import MOST_COUNTED_LIVE
from reviews.inbox.watching import watch_reviews
from reviews.models import Mention, Review
from shops.models import Shop
from shops.registration import add_owner
from shops.tokens import create_token

_REVIEWS, _LISTINGS = 100_000, 1000
_MOST_MS = 200
_TEXT = "The lid came loose within a week, though the kettle itself boils quickly. " * 5
_PEER = "the shop's settings page"


def measure(days: str = "365") -> Iterator[Figure]:
    """The reviews are spread over that many days, up to now."""
    shop, (largest, largest_live) = _stocked(int(days))
    started = time.process_time()
    watch_reviews()
    spent = time.process_time() - started
    yield Figure("hourly job, CPU s", spent, "an hour", 3600, True, is_judged=False)

    owner = User.objects.create_user("owner@example.com", None)
    add_owner(shop, owner)
    client = Client(headers={"Authorization": f"Bearer {create_token(shop, owner, 'timing')}"})
    client.force_login(owner)

    def cpu_ms(address: str) -> float:
        return median(visit(client, address, re.compile("^$")).cpu_ms for _ in range(7))

    plain, inbox = cpu_ms("/seller/large/settings/"), "/seller/large/inbox/"
    for name, address in {
        "waiting": inbox,
        "all, page 4,000": f"{inbox}?show=all&page=4000",
        "answered": f"{inbox}?show=answered",
        "all, by topic": f"{inbox}?show=all&aspect=service",
        "all, of the largest product": f"{inbox}?show=all&listing={largest}",
        "trends of the shop": f"{inbox}trends/",
        "trends of the largest product": f"{inbox}trends/{largest}/",
        "trends of the largest that is counted live": f"{inbox}trends/{largest_live}/",
        "API, 200 items": "/api/v1/seller/inbox/?limit=200",
    }.items():
        yield Figure(f"{name}, CPU ms", cpu_ms(address), _PEER, plain, True, _MOST_MS)


def _stocked(days: int) -> tuple[Shop, list[int]]:
    """One listing has a fifth of the reviews."""
    call_command("migrate", verbosity=0)
    with TemporaryDirectory() as folder:
        file = Path(folder) / "catalog.csv"
        rows = "".join(f"{number},Kettle {number},20\n" for number in range(_LISTINGS))
        file.write_text(f"sku,title,price\n{rows}")
        silent = io.StringIO()
        call_command("import_catalog", file, shop="large", stdout=silent, stderr=silent)
    shop, rng, now = Shop.objects.get(), Random(0), timezone.now()
    first, second, *rest = shop.listings.values_list("id", flat=True)
    listings = [first] * (_REVIEWS // 5) + [second] * MOST_COUNTED_LIVE
    listings += rng.choices(rest, k=_REVIEWS - len(listings))
    rng.shuffle(listings)
    sentiments = rng.choices(range(3), (11, 12, 77), k=_REVIEWS)
    times = [now - timedelta(days * (1 - at / _REVIEWS)) for at in range(_REVIEWS)]
    ids = insert_for_ids(
        Review,
        (
            "key",
            "listing",
            "sentiment",
            "time",
            "shop",
            "text",
            "is_read",
            "title",
            "source",
            "external_id",
        ),
        (
            (str(at), *row, shop.id, _TEXT, True, "", "", "")
            for at, row in enumerate(zip(listings, sentiments, times, strict=True))
        ),
    )
    insert_rows(
        Mention,
        ("review", "aspect", "sentiment", "quote"),
        (
            (id_, aspect, sentiment, _TEXT[:32])
            for id_, sentiment in zip(ids, sentiments, strict=True)
            for aspect in rng.sample(range(len(Aspect)), 2)
        ),
    )
    return shop, [first, second]
