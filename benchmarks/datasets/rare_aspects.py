"""Real sentences that may speak of discounts or of freshness, which no public data labels.

Both are rare, so the sample is drawn from the test sentences that a wide net of words catches. The
labels are model-written, without sight of the finder's answers, and know a sentence by its digest.
"""

import hashlib
from pathlib import Path

import pandas as pd

from benchmarks.datasets.files import read

_NETS = {
    "discounts": r"\bsales?\b|discount|coupon|promo|\bdeals?\b|%|clearance|reduc|\bsav(?:e|ing)"
    r"|marked|\boffer\b|full price|black friday",
    "freshness": r"fresh|stale|expir|\bold\b|\bdated?\b|shelf|rancid|spoil|mou?ld|rott|\bage\b"
    r"|brand new|outdated",
}
_FROM_EACH_SOURCE = 35


def candidates() -> pd.DataFrame:
    sources = [read("review-aspects/food").query("split == 'test'").text]
    for name in ("amazon", "clothing"):
        texts = read(f"{name}-reviews/reviews").query("split == 'test'").text
        sources.append(texts.str.split(r"(?<=[.!?])\s+").explode())
    drawn = [
        pd.DataFrame({"aspect": aspect, "text": sorted(caught, key=_digest)[:_FROM_EACH_SOURCE]})
        for aspect, net in _NETS.items()
        for texts in sources
        for caught in [set(texts[texts.str.contains(net, case=False)])]
    ]
    sample = pd.concat(drawn, ignore_index=True)
    return sample.assign(digest=sample.text.map(_digest))


def rare_aspect_sample() -> pd.DataFrame:
    labels = pd.read_csv(Path(__file__).with_name("rare_aspect_labels.csv"), dtype={"digest": str})
    return candidates().merge(labels, on=["aspect", "digest"])


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
