"""What a review is about, as pages and the API name it."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User
from reviews.models import Review
from reviews.writing.authoring import Subject
from reviews.writing.describing import with_subjects
from reviews.writing.reactions import shown_reviews
from shops.models import Shop
from storefront.product.details import find_product


def find_subject(product_id: int | None = None, slug: str | None = None) -> Subject:
    if product_id is None:
        return get_object_or_404(Shop, slug=slug, status=Shop.Status.APPROVED)
    return find_product(product_id)


def public_review(review_id: int) -> Review:
    return get_object_or_404(with_subjects(shown_reviews()), id=review_id)


def reviews_by(user: User) -> QuerySet[Review]:
    return with_subjects(Review.objects.filter(user=user, source="")).order_by("-id")
