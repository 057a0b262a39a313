"""Compose the title and text of a review from stock clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from marketplace.demo.offers import Offer
from marketplace.demo.vocabulary import read_data

MOODS = ("negative", "neutral", "positive")

# How often each mood turns up, by stars. They overlap, as in real reviews.
ASIDE_MOODS = {1: (90, 6, 4), 2: (66, 17, 17), 3: (33, 34, 33), 4: (14, 15, 71), 5: (3, 4, 93)}
VERDICT_MOODS = {1: (96, 4, 0), 2: (76, 23, 1), 3: (15, 68, 17), 4: (1, 16, 83), 5: (0, 2, 98)}


@dataclass(frozen=True, eq=False)
class Phrases:
    titles: Sequence[str]
    clauses: Sequence[str]
    verdicts: Sequence[str]


class ReviewWriter:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._book = read_data("reviews.toml")

    def about_product(self, offer: Offer, stars: int) -> tuple[str, str]:
        product = offer.product
        negative, neutral, positive = self._phrases("product")
        # Listed thrice, so that about half of what is said is particular to the kind.
        phrases = (
            replace(negative, clauses=[*negative.clauses, *product.kind.complaints * 3]),
            neutral,
            replace(positive, clauses=[*positive.clauses, *product.kind.praise * 3]),
        )
        words = {"brand": product.brand, "colour": product.colour.lower()}
        return self._review("product", phrases, stars, words)

    def about_shop(self, offer: Offer, stars: int) -> tuple[str, str]:
        return self._review("shop", self._phrases("shop"), stars, {"shop": offer.shop.name})

    def _phrases(self, subject: str) -> list[Phrases]:
        return [Phrases(**self._book[subject][mood]) for mood in MOODS]

    def _review(
        self, subject: str, phrases: Sequence[Phrases], stars: int, words: Mapping[str, str]
    ) -> tuple[str, str]:
        rng = self._rng
        (overall,) = rng.choices(phrases, VERDICT_MOODS[stars])
        asides = rng.choices(phrases, ASIDE_MOODS[stars], k=rng.choice((0, 1, 1, 2, 2)))
        sentences = [rng.choice(self._book[subject]["contexts"])] if rng.random() < 0.35 else []
        sentences += self._opinions([overall, *asides]).split(". ")
        if rng.random() < 0.7:
            sentences.append(rng.choice(overall.verdicts))
        text = ". ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
        ending = "!" if stars in (1, 5) and rng.random() < 0.2 else "."
        title = rng.choice(overall.titles) if rng.random() < 0.8 else ""
        return title, text.format_map(words) + ending

    def _opinions(self, moods: Sequence[Phrases]) -> str:
        """Say a clause in each mood, ending on the first, which the verdict will echo."""
        by_mood: dict[Phrases, list[str]] = {}
        topics: set[str] = set()
        for mood in moods:
            clause = self._rng.choice(mood.clauses)
            # Two clauses that share a long word would repeat or contradict each other.
            topic = {clause, *(word for word in clause.split() if len(word) > 5)}
            if not topic & topics:
                topics |= topic
                by_mood.setdefault(mood, []).append(clause)
        passages = [self._joined(clauses, "joiners") for clauses in by_mood.values()]
        return self._joined(passages[::-1], "contrasts")

    def _joined(self, clauses: Sequence[str], links: str) -> str:
        first, *rest = clauses
        chosen = self._rng.sample(self._book[links], len(rest))
        return first + "".join(link + clause for link, clause in zip(chosen, rest, strict=True))
