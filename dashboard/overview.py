"""How each model and each shop stands."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Case, Count, Q, QuerySet, When

from catalog.models import Listing
from runs.models import ModelRun, ModelVersion
from runs.registry import ModelKind, model_kinds
from runs.versions import is_intact
from shops.models import Membership, Shop


@dataclass(frozen=True)
class ModelState:
    kind: ModelKind
    live: ModelVersion | None
    is_damaged: bool
    last_run: ModelRun | None


def model_states() -> list[ModelState]:
    live = {
        each.model: each for each in ModelVersion.objects.filter(is_live=True).select_related("run")
    }
    return [
        ModelState(
            kind,
            live.get(name),
            is_damaged=name in live and not is_intact(live[name]),
            last_run=ModelRun.objects.filter(model=name).defer("log").order_by("id").last(),
        )
        for name, kind in model_kinds.items()
    ]


@dataclass(frozen=True)
class ShopRow:
    shop: Shop
    products: int
    # Of a shop that waits, so that its approval is not blind.
    some_titles: list[str]


def find_shops(asked: str) -> QuerySet[Shop]:
    """By name or by a team member's e-mail address. Those that wait for approval come first."""
    shops = Shop.objects.all()
    if asked:
        teams = Membership.objects.filter(user__email__icontains=asked).values("shop")
        named = Q(name__icontains=asked) | Q(legal_name__icontains=asked)
        shops = shops.filter(named | Q(slug__contains=asked.lower()) | Q(id__in=teams))
    waiting_first = Case(When(status=Shop.Status.PENDING, then=0), default=1)
    return shops.order_by(waiting_first, "name", "id").prefetch_related("memberships__user")


def shop_rows(shops: Iterable[Shop]) -> list[ShopRow]:
    shops = list(shops)
    counts = dict(Listing.objects.filter(shop__in=shops).values_list("shop").annotate(Count("id")))
    return [
        ShopRow(
            shop,
            counts.get(shop.id, 0),
            list(shop.listings.values_list("title", flat=True)[:5])
            if shop.status == Shop.Status.PENDING
            else [],
        )
        for shop in shops
    ]
