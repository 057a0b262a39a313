"""What the transformer has said of each text, so that it is never asked twice."""

import hashlib
from collections.abc import Iterable, Sequence

from django.conf import settings

from core.bulk import among, insert_rows
from reviews.models.sentiment import TransformerAnswer

_CHANCES = ("negative", "neutral", "positive")


def stored_answers(texts: Iterable[str]) -> dict[str, Sequence[float]]:
    by_key = {_key(text): text for text in texts}
    rows = TransformerAnswer.objects.filter(key__in=among(by_key)).values_list("key", *_CHANCES)
    return {by_key[key]: chances for key, *chances in rows}


def store_answers(texts: Sequence[str], evidence: Sequence[Sequence[float]]) -> None:
    rows = ((_key(text), *chances) for text, chances in zip(texts, evidence, strict=True))
    insert_rows(TransformerAnswer, ("key", *_CHANCES), rows, unique=("key",))


def _key(text: str) -> str:
    return hashlib.blake2b(
        ascii((settings.SENTIMENT_MODEL, text)).encode(), digest_size=16
    ).hexdigest()
