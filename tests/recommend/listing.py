"""Small catalogs for the tests of lists, and the lists as the API gives them."""

import random
from zlib import crc32

FOR_YOU = "/api/v1/recommendations/"


def made_up_words(count, seed=0, each=2):
    """Titles that have nothing in common."""
    chance = random.Random(seed)

    def word():
        return "".join(chance.choice("bdgkpvz") + chance.choice("aou") for _ in range(4)) + "k"

    return [" ".join(word() for _ in range(each)).capitalize() for _ in range(count)]


def sku_of(number, name):
    return f"{number}-{crc32(name.encode())}"


def stock(operator, shop, names, **columns):
    """Uploads them, and gives their ids."""
    skus = list(map(sku_of, range(len(names)), names))
    rows = [
        {"sku": sku, "title": name, "price": 10, **columns}
        for sku, name in zip(skus, names, strict=True)
    ]
    operator.catalog(shop, rows)
    ids = operator.product_ids(shop)
    return [ids[sku] for sku in skus]


def bottles(count, seed=0):
    """Of one kind, and no copies of each other."""
    return [f"{words} bottle" for words in made_up_words(count, seed)]


def similar_to(product_id):
    return f"/api/v1/products/{product_id}/similar/"


def visit(client, product_id):
    assert client.get(f"/products/{product_id}/").status_code == 200


def listed(client, path=FOR_YOU, limit=200, **parameters):
    return client.get(path, {"limit": limit, **parameters}).json()["results"]


def titles(client, path=FOR_YOU, **parameters):
    return [each["title"] for each in listed(client, path, **parameters)]
