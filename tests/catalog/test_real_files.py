"""The real exports in the public data, against the results that come with them."""

import json
from collections import Counter
from decimal import Decimal

import pytest

from benchmarks.datasets.files import DATASETS
from catalog.matching.identifiers import gtin
from catalog.models import Offer
from catalog.saving.records import handle_of
from core.models import Store
from core.store import current_store
from tests.needs import need

FOLDER = DATASETS / "catalogs"
CURRENCIES = {
    "google_atom_derived.xml": "USD",
    "google_feed.tsv": "EUR",
    "google_rss_sample.xml": "USD",
    "google_rss_sv_broken.txt": "SEK",
    "magento_products.csv.gz": "USD",
    "prestashop_products.csv": "EUR",
    "pricelist_fi.xlsx": "EUR",
    "pricelist_no.csv": "NOK",
    "shopify_classic_bicycles.csv": "USD",
    "shopify_classic_jewelry.csv": "USD",
    "shopify_classic_template.csv": "USD",
    "shopify_new_template.csv": "USD",
    "woocommerce_ru.csv": "RUB",
    "woocommerce_sample.csv": "USD",
}


def amount(minor):
    return None if minor is None else f"{Decimal(minor) / 100:.2f}"


def facts(offer):
    return {
        "sku": offer.sku or None,
        "title": offer.title or offer.listing.title,
        "price": amount(offer.price),
        "was_price": amount(offer.list_price),
        "cost": amount(offer.cost),
        "stock": offer.stock,
        "in_stock": offer.in_stock,
        "published": not offer.unlisted,
        "gtin14": gtin(offer.barcode),
        "options": list(offer.options.values()),
    }


@pytest.mark.parametrize(("name", "currency"), CURRENCIES.items(), ids=CURRENCIES)
def test_a_real_export_gives_its_expected_results_with_no_mapping(operator, name, currency):
    need(FOLDER.is_dir(), "the public data")
    expected = json.loads((FOLDER / "expected.json").read_text())[name]
    Store.objects.update_or_create(id=1, defaults={"currency": currency})
    current_store.forget()
    content = (FOLDER / name).read_bytes()
    report = operator.catalog("a", content)

    offers = list(Offer.objects.select_related("listing").order_by("id"))
    skus = Counter(offer.sku for offer in offers)
    found = {
        **{count: report[count] for count in ("rows", "products", "offers", "listed_offers")},
        "listed_in_stock": Offer.objects.public().filter(in_stock=True).count(),
        "price_sum": amount(sum(offer.price for offer in offers)),
        "zero_price": sum(offer.price == 0 for offer in offers),
        "without_sku": skus.pop("", 0),
        "repeated_sku": skus.total() - len(skus),
        "with_barcode": sum(bool(offer.barcode) for offer in offers),
        # The check digit of all zeros holds too, though matching takes them for a placeholder.
        "valid_gtin": sum(bool(gtin(each.barcode)) or each.barcode == "0" * 13 for each in offers),
    }
    assert found == {count: expected[count] for count in found}
    assert report["rejected"] == len(expected.get("rejected", ()))
    for spot in expected["spots"]:
        wanted = {name: spot[name] for name in facts(offers[0]) if name in spot}
        candidates = [
            {name: facts(offer)[name] for name in wanted}
            for offer in offers
            if (offer.sku == spot["sku"] or handle_of(offer.listing.key) == spot["product"])
        ]
        assert wanted in candidates

    if len(offers) < 2000:
        for again in (content, operator.run("export_catalog", "--shop", "a")):
            report = operator.catalog("a", again)
            assert (report["examples"], report["unchanged"]) == ([], len(offers))
