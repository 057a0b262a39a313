"""Text that shop software has stored as HTML."""

import pytest

from catalog.models import Listing, Offer


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("LumaTech&trade; &frac14; zip", "LumaTech™ ¼ zip"),
        ("Pan 8&quot, 11&quotW", 'Pan 8", 11"W'),
        ("Salt &amp;amp; pepper&#44; &#x41;", "Salt & pepper, A"),
        *[(same, same) for same in ("R&D; cut&copy", "a?b&copy=1&quot=2", "&notes; &quote")],
    ],
)
def test_only_whole_entities_are_read(operator, written, read):
    names = ("title", "brand", "description", "Finish", "option: Style")
    operator.catalog("a", [{"sku": 1, "price": 5, **dict.fromkeys(names, written)}])
    listing, offer = Listing.objects.get(), Offer.objects.get()
    texts = listing.title, listing.brand, listing.description
    assert {*texts, listing.attributes["Finish"], offer.options["Style"]} == {read}


def test_magentos_attributes_and_bullets(operator):
    row = {"sku": "H1", "name": "Hoodie", "price": 5, "product_type": "simple"}
    row |= {"store_view_code": "", "attribute_set_code": "Top", "product_websites": "base"}
    row["description"] = "<p>&bull; A hood.</br>&bull; Fleece-lined</p>"
    operator.catalog("a", [row | {"additional_attributes": "material=LumaTech&trade;|Wool"}])
    listing = Listing.objects.get()
    assert listing.attributes == {"Material": "LumaTech™, Wool"}
    assert listing.description == "• A hood.\n• Fleece-lined"
