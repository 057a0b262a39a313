"""What lists of reviews show beside each one."""

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from rest_framework import serializers

from reviews.models import Review
from reviews.models.moderation import Decision
from reviews.models.reviews import STATUS_WORDS


def with_subjects(reviews: QuerySet[Review]) -> QuerySet[Review]:
    removals = Decision.objects.filter(review=OuterRef("id"), action=Decision.Action.REMOVE)
    return reviews.select_related(
        "shop"
    ).annotate(
        product_id=F("listing__product"),
        page_title=F("listing__product__title"),  # empty unless the product is public
        subject=Coalesce("listing__title", "shop__name"),
        removal_note=Subquery(removals.order_by("-id").values("note")[:1]),
    )


class DescribedReviewSerializer(serializers.Serializer[Review]):
    """Of `with_subjects`. It says nothing of the writer."""

    id = serializers.IntegerField()
    shop = serializers.CharField(source="shop.slug")
    product = serializers.IntegerField(
        source="product_id", allow_null=True, help_text="Null: it is about the shop."
    )
    rating = serializers.FloatField(allow_null=True)
    title = serializers.CharField()
    text = serializers.CharField()
    time = serializers.DateTimeField(allow_null=True)
    edited = serializers.DateTimeField(allow_null=True)
    status = serializers.SerializerMethodField(help_text=", ".join(STATUS_WORDS.values()))
    removal_reason = serializers.SerializerMethodField()
    is_verified_purchase = serializers.BooleanField(source="is_verified")
    helpful = serializers.IntegerField()
    reply = serializers.CharField()

    def get_status(self, review: Review) -> str:
        return STATUS_WORDS[review.status]

    def get_removal_reason(self, review: Review) -> str:
        return (review.status == Review.Status.REMOVED and vars(review)["removal_note"]) or ""
