"""A store made before variants and text matching opens with all that it held."""

import csv
import io

OLD_STORE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

first = [(app, "0001_initial") for app in ("catalog", "shops")]
apps = MigrationExecutor(connection).migrate(first).apps
make = lambda model, **fields: apps.get_model(model).objects.create(**fields)
category = make("catalog.Category", key="mugs", name="Mugs")
page = make("catalog.Product", title="Mug")
for slug, picture in (("a", "f" * 32), ("b", "")):
    shop = make("shops.Shop", slug=slug, name=slug, status="approved")
    listing = make(
        "catalog.Listing", shop=shop, key="sku:1", product=page, title="Mug", category=category,
        category_path="Mugs", image=f"https://{slug}.invalid/mug.jpg", picture=picture,
    )
    make("catalog.Offer", shop=shop, listing=listing, sku="1", price=500, barcode="4006381333931")
    make("catalog.Identifier", shop=shop, listing=listing, value="barcode:04006381333931")
"""


def test_a_store_from_the_first_schema_keeps_its_pictures_and_matches(installation):
    installation.manage("shell", "-c", OLD_STORE)
    assert "out of date" in installation.manage("export_reviews", check=False).stderr
    installation.manage("migrate")
    file = installation.folder / "catalog.csv"
    file.write_text("sku,title,price,barcode\n1,Mug,4,4006381333931\n")
    for shop in "ac":
        installation.manage("import_catalog", file, "--shop", shop)

    exports = [installation.manage("export_catalog", "--shop", shop).stdout for shop in "abc"]
    rows = [row for text in exports for row in csv.DictReader(io.StringIO(text))]
    assert [(row["price"], row["image"], row["product_id"]) for row in rows] == [
        ("4.00", "https://a.invalid/mug.jpg", "1"),
        ("5.00", "https://b.invalid/mug.jpg", "1"),
        ("4.00", "", "1"),
    ]
    cover = "from catalog.models import Product; print(Product.objects.get(id=1).picture)"
    assert "f" * 32 in installation.manage("shell", "-c", cover).stdout
