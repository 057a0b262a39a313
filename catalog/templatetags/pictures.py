from django import template

from shops.models import Shop

register = template.Library()


@register.filter
def lacks_pictures(shop: Shop) -> bool:
    return shop.picture_failures.exists() or shop.listings.exclude(pictures_due=None).exists()
