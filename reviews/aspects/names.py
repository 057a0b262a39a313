from django.utils.translation import pgettext_lazy

from reviews.aspects.kinds import Aspect

ASPECT_NAMES = {
    Aspect.QUALITY: pgettext_lazy("aspect", "Quality"),
    Aspect.PRICE: pgettext_lazy("aspect", "Price"),
    Aspect.DISCOUNTS: pgettext_lazy("aspect", "Discounts"),
    Aspect.FRESHNESS: pgettext_lazy("aspect", "Freshness or age"),
    Aspect.DELIVERY: pgettext_lazy("aspect", "Delivery"),
    Aspect.SERVICE: pgettext_lazy("aspect", "Service"),
}
