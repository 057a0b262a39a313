"""The inbox, for a shop's token."""

from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, given
from reviews.aspects.kinds import Aspect
from reviews.inbox import answering
from reviews.inbox.asking import FiltersSerializer, NameField
from reviews.inbox.finding import Filters, Found, Kind
from reviews.inbox.items import Item, load_items
from reviews.models import Review
from shops.tokens import TokenView


class InboxQuerySerializer(FiltersSerializer, WindowSerializer):
    pass


class InboxReviewSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    listing_id = serializers.IntegerField(allow_null=True, help_text="Null: about the shop.")
    rating = serializers.FloatField(allow_null=True)
    title = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    is_verified_purchase = serializers.BooleanField(source="is_verified")


class InboxItemSerializer(serializers.Serializer[Any]):
    kind = NameField(Kind)
    review = InboxReviewSerializer(allow_null=True, default=None)
    order = serializers.CharField(
        source="part.order.number", allow_null=True, default=None, help_text="A message's."
    )
    day = serializers.DateField(allow_null=True)
    text = serializers.CharField()
    sentiment = NameField(Review.Sentiment, allow_null=True, help_text="Null until it is read.")
    aspects = serializers.ListField(child=NameField(Aspect))
    is_waiting = serializers.BooleanField()
    needs_no_answer = serializers.BooleanField(source="is_set_aside")
    reply = serializers.CharField()
    draft = serializers.CharField(help_text="Never sent by itself.")
    language = serializers.CharField(help_text="The draft's.")
    seen = serializers.CharField(help_text="Send it back with an answer.")


class SeenSerializer(serializers.Serializer[Any]):
    seen = serializers.CharField(help_text="The item's. If it has changed, the answer is 409.")


class AnswerSerializer(SeenSerializer):
    text = serializers.CharField()


class _Inbox(TokenView):
    def item(self) -> Item:
        (key,) = self.kwargs.values()
        return answering.item_of(self.token.shop, key)

    def shown(self) -> Response:
        return Response(InboxItemSerializer(self.item()).data)

    def finalize_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().finalize_response(*arguments, **options)
        response["Cache-Control"] = "private, no-store"
        return response


class InboxView(_Inbox):
    @extend_schema(
        parameters=[InboxQuerySerializer],
        responses=inline_serializer(
            "Inbox",
            {"results": InboxItemSerializer(many=True), "count": serializers.IntegerField()},
        ),
    )
    def get(self, request: Request) -> Response:
        """Reviews and order messages, the unhappy ones first, each with a draft reply."""
        asked, shop = given(request, InboxQuerySerializer), self.token.shop
        start, limit = asked.pop("offset"), asked.pop("limit")
        found = Found(shop, Filters(**asked))
        results = InboxItemSerializer(load_items(shop, found[start : start + limit]), many=True)
        return Response({"results": results.data, "count": len(found)})


class ItemView(_Inbox):
    @extend_schema(responses=InboxItemSerializer)
    def get(self, request: Request, **key: Any) -> Response:
        """One item, with its draft."""
        return self.shown()


class ReplyView(_Inbox):
    @extend_schema(request=AnswerSerializer, responses=InboxItemSerializer)
    def post(self, request: Request, **key: Any) -> Response:
        """Send a reply. One to a review is public, and replaces the last."""
        answering.send_answer(self.item(), request.user.pk, **given(request, AnswerSerializer))
        return self.shown()


class ReviewReplyView(ReplyView):
    @extend_schema(responses=InboxItemSerializer)
    def delete(self, request: Request, **key: Any) -> Response:
        """Remove the shop's reply."""
        item = self.item()
        answering.remove_reply(item, item.seen)
        return self.shown()


class NoAnswerView(_Inbox):
    @extend_schema(request=SeenSerializer, responses=InboxItemSerializer)
    def post(self, request: Request, **key: Any) -> Response:
        """Mark it as needing no answer."""
        answering.set_aside(self.item(), **given(request, SeenSerializer))
        return self.shown()

    @extend_schema(responses=InboxItemSerializer)
    def delete(self, request: Request, **key: Any) -> Response:
        """Undo that."""
        answering.put_back(self.item())
        return self.shown()
