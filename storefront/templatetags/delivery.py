from django import template

from shops.delivery.destination import destination_of
from storefront.product.deliver_to import place_name
from storefront.shopper import coverage_for

register = template.Library()


@register.simple_tag(takes_context=True)
def unreached_place(context: template.Context, shop_id: int) -> str:
    """Where the shopper is, if this shop does not deliver there."""
    request = context["request"]
    return "" if coverage_for(request).reaches(shop_id) else place_name(destination_of(request))
