from collections.abc import Collection

from django.db.models.functions import Coalesce

from catalog.models import Product
from core.bulk import among

_HOPS = ["__".join(["merged_into"] * count) for count in (1, 2, 3)]


def follow_merges(product_ids: Collection[int]) -> dict[int, int]:
    """The product that each is, or has become part of. Ids that name none are left out."""
    products = Product.objects.filter(id__in=among(product_ids))
    rows = products.values_list("id", Coalesce(*reversed(_HOPS), "id"), _HOPS[-1])
    further = follow_merges(onward) if (onward := {far for *_, far in rows if far}) else {}
    return {id_: further.get(reached, reached) for id_, reached, _ in rows}
