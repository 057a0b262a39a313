"""A wrong merge sells the wrong thing, and sellers must not be able to spoil each other's pages."""

import pytest

from accounts.models import User
from catalog.matching.decisions import undo_merge
from catalog.models import Listing
from tests.catalog.selling import EAN, OTHER_EAN

T = "Sony WH-1000XM4 Wireless Headphones"
WHOLE = ("--unlist-missing", "--confirm")


def row(title=T, brand="Sony", price=100, sku="1", **more):
    return {"sku": sku, "title": title, "brand": brand, "price": price, **more}


def page(operator, shop, sku="1"):
    return operator.product_ids(shop)[sku]


def shown(client, product_id):
    return client.get(f"/api/v1/products/{product_id}/", follow=True).json()


def two(one, other, brand, prices=(100, 100), **more):
    return row(one, brand, prices[0], **more), row(other, brand, prices[1], **more)


TONER = "Brother TN-2420 Toner"
INK = "Canon PG-545 Black Ink"
DIFFERENT = {
    "pack-cans": two("Cola 330ml", "Cola 330ml 24 cans", "Coca-Cola", (1, 20), barcode=EAN),
    "pack-dosen": two("Cola 330ml", "Cola 330ml 24 Dosen", "Coca-Cola", (1, 20), barcode=EAN),
    "pack-bottles": two("Rioja 75cl", "Rioja 75cl 6 bottles", "Faustino", (12, 70), barcode=EAN),
    "pack-carton": two("Rioja 75cl", "Rioja 75cl carton de 6", "Faustino", (12, 70), barcode=EAN),
    "pack-2er-set": two(TONER, f"{TONER} 2er Set", "Brother", (60, 110)),
    "pack-twin": two(TONER, f"{TONER} Twin", "Brother", (60, 110)),
    "pack-two": two(TONER, f"Two {TONER}s", "Brother", (60, 110)),
    "pack-unknown-word": two("Cola 330ml", "Cola 330ml 24 tölkkiä", "Pepsi", (1, 20), barcode=EAN),
    "size-magnum": two("Rioja Reserva", "Rioja Reserva Magnum", "Faustino", (12, 30), barcode=EAN),
    "size-shoe": two("Nike Air Max 90 42", "Nike Air Max 90 44", "Nike", model="CN8490-002"),
    "capacity": two("Galaxy S21 SM-G991B 8/128", "Galaxy S21 SM-G991B 8/256", "Samsung"),
    "capacity-yield": two(INK, "Canon PG-545 High Yield Black Ink", "Canon", (15, 24)),
    "shade": two("Foundation shade 110", "Foundation shade 330", "Maybelline", barcode=EAN),
    "generation": two(
        "Kindle Paperwhite 10th generation",
        "Kindle Paperwhite 11th generation",
        "Amazon",
        model="PQ94WIF",
    ),
    "mark": two("Shure SM58-LC Mic Mk II", "Shure SM58-LC Mic Mk III", "Shure", model="SM58-LC"),
    "bundle-lens": two(
        "Sony ILCE-6400 Camera Body", "Sony ILCE-6400 Camera with 16-50mm Lens", "Sony", (800, 950)
    ),
    "bundle-word": two(
        "Sony ILCE-6400 Camera", "Sony ILCE-6400 Camera + SEL1650 Lens Bundle", "Sony", (800, 950)
    ),
    "bundle-ink": two(INK, "Canon PG-545 + CL-546 Ink", "Canon", (15, 30)),
    "part-earbud": two("Sony WF-C500 Earbuds", "Sony WF-C500 Left Earbud", "Sony", (50, 30)),
    "part-charger": two(
        "Philips HX6800 Zahnbürste", "Philips HX6800 Ladestation", "Philips", (50, 25)
    ),
    "for-parts": two(
        "Galaxy S21 SM-G991B",
        "Galaxy S21 SM-G991B cracked screen, for parts",
        "Samsung",
        (300, 150),
    ),
    "compatible-attribute": (row(TONER, "Brother", 60), row(TONER, "", 30, Type="Compatible")),
    "compatible-category": (
        row(TONER, "Brother", 60, category="Toner > Original"),
        row(TONER, "Brother", 30, category="Toner > Compatible"),
    ),
    "compatible-description": (
        row(TONER, "Brother", 60),
        row(TONER, "Brother", 30, description="Compatible cartridge, not made by Brother."),
    ),
    "sign": two("Acuvue Oasys -1.25", "Acuvue Oasys +1.25", "Acuvue"),
    "order-adapter": two("Adapter USB-C to HDMI", "Adapter HDMI to USB-C", "Anker"),
    "order-colour": two("Black T-shirt with white logo", "White T-shirt with black logo", "Nike"),
}


@pytest.mark.parametrize("case", DIFFERENT)
def test_different_things_do_not_merge(operator, case):
    for shop, each in zip("ab", DIFFERENT[case], strict=True):
        operator.catalog(shop, [each])
    assert page(operator, "a") != page(operator, "b")


def test_a_seller_cannot_push_a_rival_off_by_adding_a_twin(operator):
    operator.catalog("a", [row()])
    operator.catalog("b", [row()])
    before = page(operator, "b")
    operator.catalog("a", [row(sku="2")])
    assert page(operator, "b") == before


def test_a_listing_that_is_not_on_sale_does_not_name_the_page(operator, client):
    operator.catalog("a", [row("Headphones, call 555-0100", barcode=EAN), row("x", sku="2")])
    operator.catalog("a", [row("x", sku="2")], *WHOLE)
    operator.catalog("b", [row(barcode=EAN)])
    assert shown(client, page(operator, "b"))["title"] == T


def test_a_new_sku_keeps_its_place_by_barcode(operator):
    operator.catalog("a", [row(barcode=EAN)])
    operator.catalog("b", [row(barcode=EAN)])
    operator.catalog("b", [row(f"{T} Bluetooth", sku="2", barcode=EAN)], *WHOLE)
    assert page(operator, "b", "2") == page(operator, "a")


def test_a_new_sku_keeps_its_place_by_code(operator):
    operator.catalog("a", [row()])
    operator.catalog("b", [row()])
    operator.catalog("b", [row(sku="2")], *WHOLE)
    assert page(operator, "b", "2") == page(operator, "a")


def test_an_undo_outlasts_a_new_sku(operator):
    operator.catalog("a", [row(barcode=EAN)])
    operator.catalog("b", [row(barcode=EAN)])
    undo_merge(Listing.objects.latest("id").id, User.objects.create_user("x@example.com", None))
    operator.catalog("b", [row(sku="2", barcode=EAN)])
    assert page(operator, "b", "2") != page(operator, "a")


def test_a_page_named_black_does_not_sell_silver(operator, client):
    for shop in "ab":
        operator.catalog(shop, [row(f"{T} Black", barcode=EAN)])
    operator.catalog("a", [row(barcode=EAN)])
    operator.catalog("b", [row(f"{T} Silver", barcode=EAN)])
    assert "Black" not in shown(client, page(operator, "b"))["title"]


def hoodie(*variants):
    common = {"Handle": "h", "Title": "Nike Club Fleece Hoodie", "Vendor": "Nike"}
    return [
        {**common, "Option1 Name": "Size", "Option1 Value": size, "Variant SKU": size}
        | {"Variant Price": 30, "Variant Barcode": barcode}
        for size, barcode in variants
    ]


def test_a_barcode_of_size_s_does_not_merge_an_xxl(operator):
    operator.catalog("a", hoodie(("S", EAN), ("M", OTHER_EAN)))
    operator.catalog("b", [row("Nike Club Fleece Hoodie XXL", "Nike", 30, barcode=EAN)])
    assert page(operator, "a", "S") != page(operator, "b")


def test_a_mended_price_is_judged_again(operator):
    operator.catalog("a", [row()])
    operator.catalog("b", [row(price=1000)])
    operator.catalog("b", [row()])
    assert page(operator, "a") == page(operator, "b")


def test_an_upload_does_not_refile_a_shared_page(operator):
    operator.catalog("a", [row(barcode=EAN)])
    operator.catalog("b", [row(barcode=EAN, category="Audio")])
    before = Listing.objects.first().product.category_id
    operator.catalog("b", [row(barcode=EAN, category="Junk")])
    assert Listing.objects.first().product.category_id == before is not None


def test_isbn_10_is_isbn_13(operator):
    operator.catalog("a", [row("Dune", "", barcode="9780441172719")])
    operator.catalog("b", [row("Dune by Frank Herbert", "", barcode="0441172717")])
    assert page(operator, "a") == page(operator, "b")
