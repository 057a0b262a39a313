"""People who review things through the API, and the shops that they review."""

import secrets
from dataclasses import replace
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from accounts.models import User
from accounts.tokens import create_personal_token
from catalog.models import Product
from orders.handling.steps import Tracking, deliver, ship
from shops.models import Shop
from tests.ordering import ADDRESS, SHOP, offer, order

JSON = "application/json"
STORY = (
    "I bought this for my mother in March. It boils a full litre in under three minutes, "
    "the handle stays cool, and the lid has survived her dropping it twice."
)


def stock_shops(operator):
    """a and b share a kettle, c has another product of that category, and d sells books."""
    header = "sku,title,price,category,barcode\n"
    kettle = "k,Kettle,20,Kitchen > Kettles,4006381333931\n"
    operator.catalog("a", f"{header}{kettle}m,Mug,5,Kitchen > Mugs,\n")
    operator.catalog("b", header + kettle)
    operator.catalog("c", f"{header}t,Copper samovar,90,Kitchen > Kettles,\n")
    operator.catalog("d", header + "".join(f"{n},Atlas {n},9,Books,\n" for n in range(12)))
    return product("a/k")


def product(name):
    return offer(name).listing.product_id


def address(about):
    """Of a product by "shop/sku", or of a shop."""
    return f"/api/v1/products/{product(about)}/" if "/" in about else f"/api/v1/shops/{about}/"


def public(about):
    return Client().get(f"{address(about)}reviews/").json()["results"]


def ratings(about):
    """The count and the sum that cards and ranking use."""
    it = Product.objects.get(id=product(about)) if "/" in about else Shop.objects.get(slug=about)
    return it.rating_count, it.rating_sum


class Person:
    def __init__(self, *, days=100, works_for=None, admin=False):
        self.user = User.objects.create(
            email=f"{secrets.token_hex(6)}@example.com",
            date_joined=timezone.now() - timedelta(days),
            is_staff=admin,
        )
        token = create_personal_token(self.user, "tests")
        self.api = Client(headers={"Authorization": f"Bearer {token}"})
        if works_for:
            self.join(works_for)

    def join(self, shop):
        return Shop.objects.get(slug=shop).memberships.create(user=self.user, role="staff")

    def browser(self):
        client = Client()
        client.force_login(self.user)
        return client

    def put(self, about, rating=5, text="", **more):
        said = {"rating": rating, "text": text, **more}
        return self.api.put(f"{address(about)}reviews/mine/", said, JSON)

    def review(self, *arguments, **more):
        answer = self.put(*arguments, **more)
        assert answer.status_code in (200, 201), answer.text
        return answer.json()

    def delete(self, about):
        assert self.api.delete(f"{address(about)}reviews/mine/").status_code == 204

    def reviews(self):
        return self.api.get("/api/v1/reviews/mine/").json()["results"]

    def statuses(self):
        return [each["status"] for each in self.reviews()]

    def mark(self, review):
        return self.api.put(f"/api/v1/reviews/{review['id']}/helpful/")

    def report(self, review, reason="fake", **more):
        said = {"reason": reason, **more}
        return self.api.post(f"/api/v1/reviews/{review['id']}/report/", said, JSON)

    def receive(self, *offers):
        phone = replace(ADDRESS, phone=f"+1 202 555 {self.user.id:04}")
        placed = order(
            dict.fromkeys(offers, 1), user=self.user, email=self.user.email, address=phone
        )
        for part in placed.parts.all():
            ship(part, SHOP, Tracking())
            deliver(part, SHOP)
        return placed


def decide(decision, *reviews, **more):
    said = {"decision": decision, "reviews": [each["id"] for each in reviews], **more}
    answer = Person(admin=True).api.post("/api/v1/operator/reviews/decisions/", said, JSON)
    return answer.json()["decided"]


def queue(show="held", **asked):
    answer = Person(admin=True).api.get("/api/v1/operator/reviews/", {"show": show, **asked})
    return answer.json()["results"]
