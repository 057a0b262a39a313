"""Write the demo store as the plain files that the importers read."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random

import numpy as np

from marketplace.demo import sales
from marketplace.demo.browsing import Event, simulate_events
from marketplace.demo.habits import simulate_habits
from marketplace.demo.offers import Offer, catalog_rows, make_offers
from marketplace.demo.pictures import write_pictures
from marketplace.demo.products import Product, invent_products
from marketplace.demo.ratings import Review, invent_reviews
from marketplace.demo.shoppers import invent_shoppers
from marketplace.demo.vocabulary import Shop, load_kinds, load_shops

OWNER_SHOP = "northgate-tech"


@dataclass(frozen=True)
class DemoShop:
    slug: str
    name: str
    description: str
    catalog: Path


@dataclass(frozen=True)
class DemoFiles:
    shops: tuple[DemoShop, ...]
    events: Path
    reviews: Path
    sales: Path
    shopper: str  # the customer key of someone who is choosing a laptop
    owner_shop: str  # the slug of a shop with laptops, rivals and a year of sales


def write_demo_files(folder: Path, *, today: date, seed: int = 0) -> DemoFiles:
    """Generate a store whose history covers the 365 days before `today`."""
    rng, array_rng = Random(seed), np.random.default_rng(seed)
    kinds, shops = load_kinds(), load_shops()
    products = invent_products(kinds, rng)
    offers = make_offers(products, shops, rng)
    pictures = write_pictures(folder, products, rng)
    featured, *others = invent_shoppers(kinds, products, shops, array_rng)
    events = simulate_events(featured, others, kinds, offers, today, rng)
    # The featured shopper's reviews are left for whoever signs in as them.
    reviews = invent_reviews([e for e in events if e.shopper is not featured], today, rng)
    sales_rows = sales.sales_rows(offers, today, array_rng)
    events += simulate_habits(events, featured, others, today, rng)
    events.sort(key=lambda event: event.time)
    return DemoFiles(
        shops=tuple(_write_catalog(folder, shop, offers, pictures) for shop in shops),
        events=_write_events(folder / "events.csv", events),
        reviews=_write_reviews(folder / "reviews.csv", reviews),
        sales=_write_csv(folder / "sales.csv", sales.COLUMNS, sales_rows),
        shopper=featured.key,
        owner_shop=OWNER_SHOP,
    )


def _write_catalog(
    folder: Path, shop: Shop, offers: Sequence[Sequence[Offer]], pictures: Mapping[Product, str]
) -> DemoShop:
    own = [offer for rivals in offers for offer in rivals if offer.shop is shop]
    # Barcodes are random, so "newest first" will not list one whole category after another.
    own.sort(key=lambda offer: offer.product.barcode)
    rows = list(catalog_rows(own, pictures))
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = ([row.get(column, "") for column in columns] for row in rows)
    catalog = _write_csv(folder / f"{shop.slug}.csv", columns, cells)
    return DemoShop(shop.slug, shop.name, shop.description, catalog)


def _write_events(path: Path, events: Sequence[Event]) -> Path:
    rows = (
        (e.shopper.key, e.offer.shop.slug, e.offer.sku, e.time.isoformat(), e.action, e.order)
        for e in events
    )
    return _write_csv(path, ("customer", "shop", "sku", "time", "event", "order"), rows)


def _write_reviews(path: Path, reviews: Sequence[Review]) -> Path:
    columns = ("id", "customer", "shop", "sku", "rating", "title", "text", "time")
    rows = (
        (
            f"demo-{number}",
            review.cause.shopper.key,
            review.cause.offer.shop.slug,
            review.sku,
            review.stars,
            review.title,
            review.text,
            review.time.isoformat(),
        )
        for number, review in enumerate(reviews, start=1)
    )
    return _write_csv(path, columns, rows)


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(rows)
    return path
