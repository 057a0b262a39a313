from catalog.models import Offer, PriceChange
from core.joint_query import JointQuery
from shops.models import DeliveryRule
from tests.queries import counted_queries


def parts(offer, shop):
    return {
        "rules": DeliveryRule.objects.filter(shop=shop).values_list("countries", "is_pickup"),
        "offers": Offer.objects.filter(id=offer).values_list("options", "in_stock", "shop__name"),
        "blanks": Offer.objects.filter(id=offer).values_list("cost"),
        "changes": PriceChange.objects.filter(offer=offer).values_list("time", "price"),
    }


def test_one_statement_gives_what_each_queryset_would(operator):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n2,Cup,6\n")
    operator.catalog("a", "sku,title,price\n1,Mug,4\n")
    mug, cup = Offer.objects.order_by("sku")
    mug.shop.delivery_rules.create(name="Post", countries=["DE"], min_days=1, max_days=2)
    query = JointQuery(parts)
    for numbers in ((mug.id, mug.shop_id), (cup.id, 0), (0, 0)):
        with counted_queries() as queries:
            found = query.rows(*numbers)
        assert len(queries) == 1
        assert {name: sorted(rows) for name, rows in found.items()} == {
            name: sorted(rows) for name, rows in parts(*numbers).items()
        }
    assert query.rows(mug.id, 0)["offers"][0].in_stock is True
