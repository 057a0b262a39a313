"""Invent shoppers and how much each of them likes each product."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from marketplace.demo.products import Product
from marketplace.demo.vocabulary import Kind, Shop

SHOPPERS = 3000
# Shoppers fall into circles with much the same taste, which is what collaborative filtering finds.
CIRCLES = 40


@dataclass(frozen=True, eq=False)
class Shopper:
    key: str
    activity: float
    leniency: float  # added to every rating
    interests: NDArray[np.float64]  # a weight for each kind
    liking: NDArray[np.float32]  # for each product, about -3 to 3
    favourite_shop: Shop


def invent_shoppers(
    kinds: Sequence[Kind],
    products: Sequence[Product],
    shops: Sequence[Shop],
    rng: np.random.Generator,
) -> list[Shopper]:
    circles = rng.integers(CIRCLES, size=SHOPPERS)
    interests = _interests(kinds, rng)[circles] * rng.gamma(1.5, size=(SHOPPERS, len(kinds)))
    liking = _liking(products, circles, rng)
    ranges = np.array([[shop.range.get(k.department.name, 0) for shop in shops] for k in kinds])
    favourites = (interests @ ranges * rng.random((SHOPPERS, len(shops)))).argmax(axis=1)
    return [
        Shopper(
            key=f"synthetic-{index + 1:04d}",
            activity=rng.lognormal(0, 0.7),
            leniency=rng.normal(0, 0.4),
            interests=interests[index],
            liking=liking[index],
            favourite_shop=shops[favourites[index]],
        )
        for index in range(SHOPPERS)
    ]


def _interests(kinds: Sequence[Kind], rng: np.random.Generator) -> NDArray[np.float64]:
    """Give each circle a main department, taken in turn, and a lesser one."""
    names, departments = np.unique([kind.department.name for kind in kinds], return_inverse=True)
    weights = np.full((CIRCLES, len(names)), 0.03)
    circles = np.arange(CIRCLES)
    weights[circles, circles % len(names)] += 1
    weights[circles, rng.integers(len(names), size=CIRCLES)] += 0.4
    return rng.gamma(shape=3, scale=weights[:, departments])


def _liking(
    products: Sequence[Product], circles: NDArray[np.int64], rng: np.random.Generator
) -> NDArray[np.float32]:
    def tastes(count: int) -> NDArray[np.float32]:
        shared = rng.normal(0, 0.85, (CIRCLES, count))[circles]
        return (shared + rng.normal(0, 0.5, (SHOPPERS, count))).astype(np.float32)

    dearness = np.log([product.price / product.kind.price for product in products], dtype="f4")
    liking = tastes(1) * dearness
    for strength, traits in (
        (0.8, [product.brand for product in products]),
        (0.7, [product.style.noun for product in products]),
        (0.4, [product.colour for product in products]),
    ):
        distinct, trait_of_product = np.unique(traits, return_inverse=True)
        liking += (strength * tastes(len(distinct)))[:, trait_of_product]
    return liking
