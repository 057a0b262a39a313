"""The page on which a shopper sees what is remembered of them, and decides about it."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from activity.choices import MINUTES_CARRIED_OVER
from activity.trail import read_trail
from recommend.steps import Act
from storefront.personal.memory import names_of, remembered

_SHOWN_OF_EACH = 5
_PER_PAGE = 12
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
    page = Paginator(by_act[Act.DISMISS], _PER_PAGE).get_page(request.GET.get("page"))
    shown = {act: by_act[act][:_SHOWN_OF_EACH] for act in _HEADINGS if by_act[act]}
    names = names_of([*page, *(each for own in shown.values() for each in own)])
    groups = [
        (
            act.name.lower(),
            _HEADINGS[act],
            [names[each.product_id] for each in own],
            len(by_act[act]) - len(own),
        )
        for act, own in shown.items()
    ]
    context = {
        "is_on": read_trail(request).is_on,
        "groups": groups,
        "shops_rated": shops_rated,
        "hidden": [names[each.product_id] for each in page],
        "number": page.number,
        "pages": page.paginator.num_pages,
        "minutes": MINUTES_CARRIED_OVER,
    }
    return render(request, "storefront/personal/personalisation.html", context)


@never_cache
@require_safe
def remembered_of_act(request: HttpRequest, name: str) -> HttpResponse:
    if (act := next((each for each in _HEADINGS if each.name.lower() == name), None)) is None:
        raise Http404
    steps = [each for each in remembered(request)[0] if each.act == act]
    page = Paginator(steps, _PER_PAGE).get_page(request.GET.get("page"))
    names = names_of(list(page))
    context = {
        "heading": _HEADINGS[act],
        "rows": [(names[each.product_id], each.time) for each in page],
        "number": page.number,
        "pages": page.paginator.num_pages,
    }
    return render(request, "storefront/personal/remembered.html", context)
