"""Remembers what came of each image, so that it is loaded once however many listings name it."""

import hashlib
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from catalog.models import PictureSource
from core.bulk import batches, insert_rows
from core.sentences import as_sentence

FIRST_RETRY = timedelta(minutes=5)
GIVE_UP_AFTER = timedelta(days=3)


class Outcome(NamedTuple):
    name: str = ""
    problem: str = ""
    failing_since: datetime | None = None
    retry_at: datetime | None = None

    @classmethod
    def failure(cls, problem: str) -> "Outcome":
        return cls(problem=as_sentence(problem)[:200])

    def after_passing(self, problem: str) -> "Outcome":
        """Each wait is as long as all the earlier ones together."""
        now = timezone.now()
        since = self.failing_since or now
        if now - since >= GIVE_UP_AFTER:
            return Outcome.failure(problem)
        return Outcome("", problem, since, now + max(FIRST_RETRY, now - since))


def is_web_address(image: str) -> bool:
    return image[:8].lower().startswith(("https://", "http://", "//"))


def source_key(shop_id: int, image: str) -> str:
    """A web address means the same in every shop; a path does not."""
    scoped = image if is_web_address(image) else f"{shop_id}:{image}"
    return hashlib.sha256(scoped.encode()).hexdigest()[:32]


def recall(keys: Iterable[str]) -> dict[str, Outcome]:
    return {
        key: Outcome(*outcome)
        for batch in batches(keys, 900)
        for key, *outcome in PictureSource.objects.filter(key__in=batch).values_list(
            "key", *Outcome._fields
        )
    }


def remember(outcomes: Mapping[str, Outcome]) -> None:
    rows = ((key, *outcomes[key]) for key in sorted(outcomes))
    insert_rows(PictureSource, ("key", *Outcome._fields), rows, unique=["key"], replace=True)


def forget_failures(keys: Iterable[str]) -> None:
    PictureSource.objects.filter(key__in=list(keys), name="").delete()
