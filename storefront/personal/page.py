"""The page on which a shopper sees what is remembered of them, and decides about it."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from activity.choices import MINUTES_CARRIED_OVER
from activity.trail import read_trail
from recommend.steps import Act
from storefront.personal.memory import names_of, remembered

_SHOWN_OF_EACH = 5
_HIDDEN_PER_PAGE = 12
_HEADINGS = {
    Act.VIEW: gettext_lazy("You viewed"),
    Act.SEARCH: gettext_lazy("Your searches found"),
    Act.CART: gettext_lazy("You added to your cart"),
    Act.PURCHASE: gettext_lazy("You bought"),
    Act.RETURN: gettext_lazy("You asked to return"),
    Act.REVIEW: gettext_lazy("You reviewed"),
}


@never_cache
@require_safe
def personalisation(request: HttpRequest) -> HttpResponse:
    steps, shops_rated = remembered(request)
    by_act = {act: [each for each in steps if each.act == act] for act in Act}
    page = Paginator(by_act[Act.DISMISS], _HIDDEN_PER_PAGE).get_page(request.GET.get("page"))
    shown = {act: by_act[act][:_SHOWN_OF_EACH] for act in _HEADINGS if by_act[act]}
    names = names_of([*page, *(each for own in shown.values() for each in own)])
    groups = [
        (_HEADINGS[act], [names[each.product_id] for each in own], len(by_act[act]) - len(own))
        for act, own in shown.items()
    ]
    context = {
        "is_on": read_trail(request).is_on,
        "groups": groups,
        "shops_rated": shops_rated,
        "hidden": [(each.product_id, names[each.product_id]) for each in page],
        "number": page.number,
        "pages": page.paginator.num_pages,
        "minutes": MINUTES_CARRIED_OVER,
    }
    return render(request, "storefront/personal/personalisation.html", context)
