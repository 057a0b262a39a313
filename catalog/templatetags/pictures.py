from django import template

from shops.models import Shop

register = template.Library()


@register.filter
def lacks_pictures(shop: Shop) -> bool:
    waiting = shop.listings.filter(pictures_due__isnull=False)  # as the partial index words it
    return shop.picture_failures.exists() or waiting.exists()
