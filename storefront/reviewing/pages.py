"""Writing one's own reviews, and marking or reporting other people's."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import signed_in_user
from core.addresses import way_back
from core.errors import RefusalError
from reviews.models import Review
from reviews.writing.authoring import (
    Opinion,
    check_writer,
    delete_review,
    own_review,
    write_review,
)
from reviews.writing.reactions import mark_helpful, report_review
from shops.models import Shop
from storefront.reviewing.forms import ReportForm, ReviewForm
from storefront.reviewing.subjects import find_subject, public_review, reviews_by

_REVIEWS_PER_PAGE = 20
_form_page = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@login_required
@require_safe
def your_reviews(request: HttpRequest) -> HttpResponse:
    reviews = reviews_by(signed_in_user(request))
    page = Paginator(reviews, _REVIEWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "storefront/reviewing/yours.html", {"page": page})


@never_cache
@login_required
@_form_page
def write(
    request: HttpRequest, product_id: int | None = None, slug: str | None = None
) -> HttpResponse:
    user, subject = signed_in_user(request), find_subject(product_id, slug)
    review = own_review(user, subject)
    if isinstance(subject, Shop):
        name, back = subject.name, reverse("shop", args=[subject.slug])
    else:
        name, back = subject.title, reverse("product", args=[subject.id])
    context = {"name": name, "back": back, "review": review, "is_shop": slug is not None}
    try:
        check_writer(user, subject, review)
    except RefusalError as refusal:
        context["refusal"] = str(refusal)
        status = 403 if request.method == "POST" else 200
        return render(request, "storefront/reviewing/write.html", context, status=status)

    form = ReviewForm(request.POST if request.method == "POST" else None, initial=_said(review))
    if form.is_valid():
        try:
            written = write_review(user, subject, Opinion(**form.cleaned_data)).review
        except RefusalError as refusal:
            form.add_error(None, str(refusal))
        else:
            news = _("Thank you. Your review is published.")
            if written.status != Review.Status.PUBLISHED:
                news = _("Thank you. Your review will be shown once it has been checked.")
            messages.success(request, news)
            return _see_other(reverse("your-reviews"))
    return render(request, "storefront/reviewing/write.html", context | {"form": form})


@never_cache
@login_required
@_form_page
def delete(request: HttpRequest, review_id: int) -> HttpResponse:
    user = signed_in_user(request)
    if review := reviews_by(user).filter(id=review_id).first():
        if request.method != "POST":
            return render(request, "storefront/reviewing/delete.html", {"review": review})
        delete_review(user, review.id)
        messages.success(request, _("Your review is deleted."))
    return _see_other(reverse("your-reviews"))


@never_cache
@login_required
@_form_page
def helpful(request: HttpRequest, review_id: int) -> HttpResponse:
    """A GET, as after signing in, shows the review with its button."""
    user, review = signed_in_user(request), public_review(review_id)
    is_marked, back = review.marks.filter(user=user).exists(), _way_back(request, review)
    if request.method != "POST":
        context = {"review": review, "is_marked": is_marked, "back": back}
        return render(request, "storefront/reviewing/helpful.html", context)
    try:
        mark_helpful(user, review, is_helpful=not is_marked)
    except RefusalError as refusal:
        messages.warning(request, str(refusal))
    else:
        marked = _("You marked the review as helpful.")
        messages.success(request, _("You took back your mark.") if is_marked else marked)
    return _see_other(back)


@never_cache
@login_required
@_form_page
def report(request: HttpRequest, review_id: int) -> HttpResponse:
    review = public_review(review_id)
    form = ReportForm(request.POST if request.method == "POST" else None)
    back = _way_back(request, review)
    if form.is_valid():
        try:
            report_review(signed_in_user(request), review, **form.cleaned_data)
        except RefusalError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Thank you. The store's operator will look at the review."))
            return _see_other(back)
    context = {"review": review, "form": form, "back": back}
    return render(request, "storefront/reviewing/report.html", context)


def _said(review: Review | None) -> dict[str, object]:
    if review is None:
        return {}
    return {"rating": round(review.rating or 0), "title": review.title, "text": review.text}


def _way_back(request: HttpRequest, review: Review) -> str:
    page = reverse("shop_reviews", args=[review.shop.slug])
    if review.listing_id:
        page = reverse("product_reviews", args=[vars(review)["product_id"]])
    return way_back(request.POST.get("next") or request.GET.get("next", ""), page)


def _see_other(address: str) -> HttpResponse:
    return HttpResponseRedirect(address, status=303)
