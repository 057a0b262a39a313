"""The count on the dashboard's Reviews tab."""

from django import template

from reviews.writing.moderating import held_reviews, reported_reviews

register = template.Library()


@register.simple_tag
def reviews_waiting() -> int:
    return held_reviews().values("id").union(reported_reviews().values("id")).count()
