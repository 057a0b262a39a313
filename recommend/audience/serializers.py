from typing import Any

from rest_framework import serializers

from recommend.audience.live import Unknown


class SegmentShareSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True, help_text="Null for all the smaller together.")
    name = serializers.CharField()
    shoppers = serializers.IntegerField()
    share = serializers.FloatField()


class AudienceSerializer(serializers.Serializer[Any]):
    shoppers = serializers.IntegerField(allow_null=True, help_text="An estimate.")
    segments = SegmentShareSerializer(many=True)
    unknown = serializers.ChoiceField(
        [each.value for each in Unknown], allow_null=True, help_text="Why there is no estimate."
    )
