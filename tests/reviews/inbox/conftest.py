from datetime import timedelta
from itertools import count

import pytest
from django.test import Client
from django.utils import timezone

from orders.handling.messages import send_message
from reviews.inbox.reading import queue_unread_messages
from reviews.inbox.watching import queue_watch
from reviews.models import Review
from runs.jobs import perform
from runs.models import Job
from shops.models import Shop
from shops.tokens import create_token
from tests import ordering


class Seller:
    """The owner of Mugs, with a browser and a token."""

    def __init__(self, operator, client, user):
        self.operator, self.client, self.shop = operator, client, Shop.objects.get(slug="mugs")
        token = create_token(self.shop, user, "API")
        self.program = Client(headers={"Authorization": f"Bearer {token}"})
        self._ids = count(1)

    def page(self, path="", **query):
        return self.client.get(f"/seller/mugs/inbox/{path}", query)

    def api(self, method, path="", **values):
        address = f"/api/v1/seller/inbox/{path}"
        if method == "get":
            return self.program.get(address, values)
        return getattr(self.program, method)(address, values, content_type="application/json")

    def items(self, **filters):
        return self.api("get", **filters).json()["results"]

    def texts(self, **filters):
        return [each["text"] for each in self.items(**filters)]

    def listing(self, sku):
        return ordering.offer(f"mugs/{sku}").listing_id

    def reviewed(self, *reviews, sku="mug", shop="mugs"):
        """Imports each (stars, text, days ago), and gives the last."""
        rows = [
            {
                **{"shop": shop, "sku": sku, "id": next(self._ids), "rating": stars, "text": text},
                "time": (timezone.now() - timedelta(days, minutes=1)).isoformat(),
            }
            for stars, text, days in reviews
        ]
        self.operator.load("reviews", rows)
        return Review.objects.get(external_id=rows[-1]["id"])

    def asked(self, *texts, part=None, sku="mug"):
        part = part or ordering.paid_order({f"mugs/{sku}": 2}).parts.get()
        for text in texts:
            send_message(part, ordering.SHOPPER, text)
        return part

    def wait_a_minute(self):
        """What the tick and a worker do meanwhile."""
        queue_unread_messages()
        queue_watch()
        for job in Job.objects.filter(kind__in=["read messages", "watch reviews"], status="queued"):
            perform(job.id)
            job.refresh_from_db()
            assert job.status == "done"


@pytest.fixture
def seller(operator, client, sign_in):
    operator.catalog("mugs", "sku,title,price\nmug,Mug,10\npot,Teapot,25\n")
    operator.catalog("books", "sku,title,price\nbook,Atlas,40\n")
    Shop.objects.get(slug="mugs").delivery_rules.create(name="Post", min_days=1, max_days=3)
    ordering.configure(return_days=14)
    return Seller(operator, client, sign_in(owns="mugs"))
