"""A shopper's history in the API: a guest's by its cookie, and a member's by session or token.

Bodies are JSON only. A page of another site cannot send that, so guests need no CSRF token.
"""

from typing import Any

from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view, parser_classes
from rest_framework.request import Request
from rest_framework.response import Response

from activity import choices
from activity.browsing import record_view
from activity.trail import read_trail
from core.api import WindowSerializer, given
from core.json_bodies import JSONParser
from recommend.steps import Act
from storefront.personal.memory import Remembered, names_of, remembered
from storefront.product.details import find_product
from storefront.saved.merges import follow_merges

_LARGEST_ID = 2**63 - 1
_DONE = {status.HTTP_204_NO_CONTENT: None}


class PersonalisationSerializer(serializers.Serializer[Any]):
    enabled = serializers.BooleanField()


class ChosenProductSerializer(serializers.Serializer[Any]):
    product = serializers.IntegerField(min_value=1, max_value=_LARGEST_ID)


class StepSerializer(serializers.Serializer[Any]):
    act = serializers.ChoiceField([each.name.lower() for each in Act])
    product = serializers.IntegerField()
    title = serializers.CharField(help_text="Empty for a product that has been withdrawn.")
    url = serializers.CharField(allow_null=True)
    time = serializers.DateTimeField(help_text="Of the latest such act.")


class StepsSerializer(serializers.Serializer[Any]):
    results = StepSerializer(many=True)
    count = serializers.IntegerField()


@never_cache
@extend_schema(request=PersonalisationSerializer, responses=PersonalisationSerializer)
@api_view(["GET", "PUT"])
@parser_classes([JSONParser])
def personalisation(request: Request) -> Response:
    """While it is off, nothing is recorded and the history is not used."""
    if request.method == "PUT":
        is_on = given(request, PersonalisationSerializer)["enabled"]
        choices.set_personalisation(request, is_on=is_on)
    return Response({"enabled": read_trail(request).is_on})


@never_cache
@extend_schema(methods=["GET"], parameters=[WindowSerializer], responses=StepsSerializer)
@extend_schema(methods=["DELETE"], responses=_DONE)
@api_view(["GET", "DELETE"])
def history(request: Request) -> Response:
    """What steers the shopper's lists, newest first. DELETE clears it."""
    if request.method == "DELETE":
        choices.clear_history(request)
        return _done()
    return _listed(request, [each for each in remembered(request)[0] if each.act != Act.DISMISS])


@extend_schema(request=ChosenProductSerializer, responses=_DONE)
@api_view(["POST"])
@parser_classes([JSONParser])
def views(request: Request) -> Response:
    """Says that the shopper has opened a product. The next list takes it into account."""
    product = find_product(given(request, ChosenProductSerializer)["product"])
    record_view(request, product_id=product.id)
    return _done()


@never_cache
@extend_schema(methods=["GET"], parameters=[WindowSerializer], responses=StepsSerializer)
@extend_schema(methods=["POST"], request=ChosenProductSerializer, responses=_DONE)
@extend_schema(methods=["DELETE"], operation_id="hidden_destroy_all", responses=_DONE)
@api_view(["GET", "POST", "DELETE"])
@parser_classes([JSONParser])
def hidden(request: Request) -> Response:
    """Products that the shopper is not interested in. POST adds one, and DELETE shows all again."""
    if request.method == "POST":
        product = find_product(given(request, ChosenProductSerializer)["product"])
        choices.hide_product(request, product.id)
    elif request.method == "DELETE":
        choices.show_products(request)
    else:
        return _listed(
            request, [each for each in remembered(request)[0] if each.act == Act.DISMISS]
        )
    return _done()


@extend_schema(responses=_DONE)
@api_view(["DELETE"])
def hidden_product(request: Request, product_id: int) -> Response:
    """Lets a product be suggested again."""
    choices.show_products(request, follow_merges([min(product_id, _LARGEST_ID)]).values())
    return _done()


def _listed(request: Request, steps: list[Remembered]) -> Response:
    window = WindowSerializer(data=request.query_params)
    window.is_valid(raise_exception=True)
    shown = steps[window.validated_data["offset"] :][: window.validated_data["limit"]]
    names = names_of(shown)
    results = [
        {"act": act.name.lower(), "product": id_, "time": time, **names[id_]._asdict()}
        for act, id_, time in shown
    ]
    return Response(StepsSerializer({"results": results, "count": len(steps)}).data)


def _done() -> Response:
    return Response(status=status.HTTP_204_NO_CONTENT)
