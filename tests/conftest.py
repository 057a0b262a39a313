import csv
import io
import json
import os
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from hypothesis import settings as hypothesis_settings

from accounts.models import User
from activity.browsing import event_buffer
from activity.queries import query_buffer
from core.store import current_store
from core.turns.pacing import forget_orders
from orders.settings import checkout_settings
from runs.lifecycle import carry_out
from runs.models import Job, ModelRun
from runs.versions import live_versions
from search.live import live_catalog
from search.vocabulary import live_synonyms
from shops.models import Shop
from shops.registration import add_owner
from storefront.departments import menu
from storefront.front.directory import best_rated_shops
from storefront.sellers import sellers
from tests.web_server import web_server  # noqa: F401

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


class Operator:
    """Runs the commands as an operator would, on files made from text or rows."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
        return out.getvalue()

    def file(self, content):
        path = self.folder / "file.csv"
        if isinstance(content, list):
            text = io.StringIO()
            writer = csv.DictWriter(text, list({name: 0 for row in content for name in row}))
            writer.writeheader()
            writer.writerows(content)
            content = text.getvalue()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load(self, kind, content, *arguments):
        return json.loads(self.run(f"import_{kind}", self.file(content), "--json", *arguments))

    def catalog(self, shop, content, *arguments):
        return self.load("catalog", content, "--shop", shop, *arguments)

    def export(self, kind, *arguments):
        return list(csv.DictReader(io.StringIO(self.run(f"export_{kind}", *arguments), newline="")))

    def product_ids(self, shop):
        return {
            row["sku"]: int(row["product_id"]) for row in self.export("catalog", "--shop", shop)
        }

    def train(self, model):
        """What `train` does for one model, less the subprocess, which sees only committed data."""
        job = Job.objects.create(kind="train", status="done", deadline="2020-01-01T00:00Z")
        run = ModelRun.objects.create(model=model, job=job)
        carry_out(run)
        run.refresh_from_db()
        return run


@pytest.fixture
def fresh_process(db, monkeypatch):
    """Forget what this process remembers of the last test's store."""
    # An untrained store counts its events again each minute, which would add a query by chance.
    monkeypatch.setattr("recommend.live.time", SimpleNamespace(monotonic=lambda: 0.0))
    current_store.forget()
    live_versions.forget()
    live_catalog.forget()
    live_synonyms.forget()
    menu.forget()
    checkout_settings.forget()
    best_rated_shops.forget()
    sellers.forget()
    cache.clear()
    forget_orders()
    yield
    event_buffer.write()
    query_buffer.write()


@pytest.fixture
def operator(fresh_process, tmp_path):
    return Operator(tmp_path)


@pytest.fixture
def committing_operator(transactional_db, operator, monkeypatch):
    """An operator whose data other threads and subprocesses can see."""
    name = connection.settings_dict["NAME"]
    server = urlsplit(os.environ["DATABASE_URL"])
    url = server._replace(path=f"/{name}").geturl() if server.scheme else f"sqlite:///{name}"
    monkeypatch.setenv("DATABASE_URL", url)
    yield operator
    if connection.vendor == "sqlite":  # where Django empties tables by DELETE. It seals them again
        connection.cursor().execute("DROP TRIGGER ledger_no_delete")


@pytest.fixture
def sign_in(fresh_process, client):
    """Signs the test client in as a new user: an admin, the owner of a shop, or a shopper."""

    def sign_in(*, admin=False, owns=None, customer=None):
        if customer:
            user = User.objects.get(reference=customer)
        else:
            email = f"user{User.objects.count()}@example.com"
            user = User.objects.create_user(email, None, is_staff=admin)
        if owns:
            add_owner(Shop.objects.get(slug=owns), user)
        client.force_login(user)
        return user

    return sign_in


@pytest.fixture
def search(fresh_process, client):
    """The titles that the search API gives the test client, in order."""

    def search(query, **parameters):
        answer = client.get("/api/v1/search/", {"q": query, **parameters}).json()
        return [result["title"] for result in answer["results"]]

    return search
