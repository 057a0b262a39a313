"""A trend as the page and the API give it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from catalog.models import Listing
from reviews.aspects.kinds import Aspect
from reviews.aspects.names import ASPECT_NAMES
from reviews.inbox.trends.counting import Period, Trouble, count_trend
from reviews.models import Mention, Review
from reviews.models.inbox import StoredTrend
from shops.models import Shop


class Counts(NamedTuple):
    start: date
    negative: int
    neutral: int
    positive: int


@dataclass(frozen=True)
class Series:
    aspect: Aspect | None  # None: whole reviews
    periods: list[Counts]

    @property
    def name(self) -> str:
        return _("All reviews") if self.aspect is None else str(ASPECT_NAMES[self.aspect])

    @property
    def total(self) -> int:
        return sum(sum(each[1:]) for each in self.periods)

    @property
    def negative_share(self) -> float:
        return sum(each.negative for each in self.periods) / (self.total or 1)


@dataclass(frozen=True)
class ShownComplaint:
    aspect: Aspect
    count: int
    quotes: list[str]

    @property
    def name(self) -> str:
        return str(ASPECT_NAMES[self.aspect])


@dataclass(frozen=True)
class ShownTrouble:
    listing_id: int | None
    title: str
    reviews: int
    complaining: int
    complaints: list[ShownComplaint]


@dataclass(frozen=True)
class Trend:
    period: Period
    series: list[Series]
    troubles: list[ShownTrouble]
    counted: datetime | None  # None: just now


def trend_of(shop: Shop, listing: Listing | None, period: Period) -> Trend:
    stored = StoredTrend.objects.filter(shop=shop, listing=listing).first()
    listing_id = listing.id if listing else None
    tally = stored.counts[period] if stored else count_trend(shop.id, listing_id, period)
    starts = [date.fromisoformat(each) for each in tally["starts"]]
    series = [
        Series(aspect, [Counts(start, *row) for start, row in zip(starts, rows, strict=True)])
        for aspect, rows in zip((None, *Aspect), (tally["overall"], *tally["aspects"]), strict=True)
    ]
    return Trend(period, series, _shown(tally["troubles"]), stored.counted if stored else None)


def _shown(troubles: list[Trouble]) -> list[ShownTrouble]:
    listings = Listing.objects.filter(id__in=[each["listing"] for each in troubles])
    titles: dict[int | None, str] = dict(listings.values_list("id", "title"))
    quoted = {id_ for each in troubles for about in each["complaints"] for id_ in about["quoted"]}
    mentions = Mention.objects.filter(
        review__in=quoted,
        review__status=Review.Status.PUBLISHED,
        sentiment=Review.Sentiment.NEGATIVE,
    )
    quotes = {row[:2]: row[2] for row in mentions.values_list("review", "aspect", "quote")}

    def words(aspect: int, ids: list[int]) -> list[str]:
        return list(dict.fromkeys(quotes[id_, aspect] for id_ in ids if (id_, aspect) in quotes))

    return [
        ShownTrouble(
            each["listing"],
            titles.get(each["listing"]) or _("The shop itself"),
            each["reviews"],
            each["complaining"],
            [
                ShownComplaint(Aspect(it["aspect"]), it["count"], words(it["aspect"], it["quoted"]))
                for it in each["complaints"]
            ],
        )
        for each in troubles
    ]
