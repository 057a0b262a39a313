"""Every signal, with its weight in the blend. docs/models/recommend.md says what each is."""

from recommend.ranker.shoppers import TEXT
from recommend.ranker.signals import hops, opinions, sales, succession, traits
from recommend.ranker.signals.crowd import Crowd
from recommend.ranker.signals.habits import Habits
from recommend.ranker.signals.searches import Searched
from recommend.ranker.signals.signal import Linked, Signal
from recommend.reasons import Why

SIGNALS: tuple[Signal, ...] = (
    Linked(TEXT, 0.6, Why.SIMILAR),
    Linked("item_knn", 0.5, table=lambda past: past.cosine_neighbours()),
    Linked("bought_together", 0.05, Why.BOUGHT_TOGETHER, lambda past: past.baskets()),
    Linked("follows", 0.6, table=succession.follows),
    Linked("precedes", 0.2, table=succession.precedes),
    Linked("follows_same_day", 0.5, table=succession.follows_same_day),
    Linked("precedes_same_day", 0.3, table=succession.precedes_same_day),
    Linked("follows_lately", 0.6, table=succession.follows_lately),
    hops.FollowsTwice("follows_twice", 2.5),
    hops.TextThenFollows("text_then_follows", 6),
    hops.FollowsThenText("follows_then_text", 0.3),
    hops.TextTwice("text_twice", 1),
    hops.LikeShoppers("user_knn", 0.5),
    Searched("searches", 1),
    sales.RecentSales("recent_sales", 0.04),
    sales.SalesAtLastVisit("sales_at_last_visit", 0.03),
    traits.Factors("link_svd", factors=lambda past: past.link_factors()),
    traits.Factors("choice_svd", factors=lambda past: past.choice_factors()),
    traits.Age("age"),
    traits.Brand("brand"),
    traits.Category("category"),
    traits.PriceLevel("price_level"),
    opinions.Stars("rating_svd"),
    opinions.Sentiment("sentiment"),
    Crowd("crowd"),
    Habits("habits"),
)
