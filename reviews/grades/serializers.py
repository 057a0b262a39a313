from typing import Any

from rest_framework import serializers


class GradeField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "`good`, `average` or `bad`. Null while it is not public.")
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return value or None


class PublicGradeSerializer(serializers.Serializer[Any]):
    grade = GradeField(source="shop.grade")
    buyers = serializers.IntegerField(help_text="Different verified buyers who gave stars.")
    buyers_lacking = serializers.IntegerField(help_text="For the grade to be public.")
    method = serializers.CharField(
        source="grading.method", allow_null=True, help_text="`svm`, or `mean`: past mean rating."
    )
    graded_at = serializers.DateTimeField(source="grading.time", allow_null=True)


class DriverSerializer(serializers.Serializer[Any]):
    feature = serializers.CharField()
    name = serializers.CharField(help_text="In the reader's language.")
    own = serializers.FloatField(allow_null=True)
    typical = serializers.FloatField(allow_null=True, help_text="Null if few shops have it.")
    effect = serializers.FloatField(
        allow_null=True, help_text="On the score, in stars. Null if it plays no part."
    )


class GradeReportSerializer(PublicGradeSerializer):
    grade = GradeField(help_text="Public or not. Null with no verified rating.")
    score = serializers.FloatField(allow_null=True, help_text="The next buyers' expected stars.")
    is_public = serializers.BooleanField()
    figures = DriverSerializer(many=True)
