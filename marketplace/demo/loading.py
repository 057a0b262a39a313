"""Fills a store with the demo, through the same importers as any real file."""

import secrets
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils import timezone

from accounts.models import User
from activity.events import import_events
from activity.sales import import_sales
from catalog.importing.importer import import_catalog
from catalog.importing.options import ImportOptions
from core.progress import Progress
from core.store import describe_store
from marketplace.demo.files import write_demo_files
from marketplace.demo.past_prices import invent_past_prices
from marketplace.demo.profiles import furnish_shops
from marketplace.demo.review_scenes import check_held_reviews, play_review_scenes
from marketplace.demo.trade.cart import fill_cart
from marketplace.demo.trade.playing import People, play_trade, shopper_address
from orders.models import SavedAddress
from reviews.importing import import_reviews
from shops.registration import add_owner, find_shop, shop_for_import

NOTICE = "Synthetic demo: every shop, product, shopper, review and order here is invented."
_EMAILS = {
    "shopper": "shopper@example.com",
    "shop owner": "owner@example.com",
    "admin": "admin@example.com",
}


@dataclass(frozen=True)
class Login:
    role: str
    email: str
    password: str


def load_demo(progress: Progress, origin: str) -> None:
    """`origin` is the store's address, for links in later mail about the demo's orders."""
    describe_store(name="Demo Market", notice=NOTICE)
    with TemporaryDirectory() as name:
        folder = Path(name)
        progress("Generating the demo's files")
        files = write_demo_files(folder, today=timezone.localdate())
        for source in files.shops:
            progress(f"Importing the catalog of {source.name}")
            shop = shop_for_import(source.slug)
            shop.name, shop.description = source.name, source.description
            with source.catalog.open("rb") as file:
                import_catalog(file, shop, ImportOptions(picture_folder=folder))
        furnish_shops()
        for path, importer in (
            (files.events, import_events),
            (files.reviews, import_reviews),
            (files.sales, import_sales),
        ):
            progress(f"Importing a year of {path.stem}")
            with path.open("rb") as file:
                importer(file)
    invent_past_prices(timezone.localdate())
    User.objects.filter(reference=files.shopper).update(email=_EMAILS["shopper"])
    people = People(
        shopper=User.objects.get(reference=files.shopper),
        owner=User.objects.create_user(_EMAILS["shop owner"], None),
        admin=User.objects.create_superuser(_EMAILS["admin"]),
        owner_shop=find_shop(files.owner_shop),
    )
    add_owner(people.owner_shop, people.owner)
    check_held_reviews(people.admin)
    progress("Placing three months of orders")
    play_trade(people, origin)
    play_review_scenes(people)
    SavedAddress.objects.create(user=people.shopper, **asdict(shopper_address()))
    fill_cart(people.shopper, people.owner_shop)


def fresh_logins() -> list[Login]:
    logins = []
    for role, email in _EMAILS.items():
        if user := User.objects.filter(email=email).first():
            logins.append(Login(role, email, secrets.token_hex(8)))
            user.set_password(logins[-1].password)
            user.save(update_fields=["password"])
    return logins
