from django import template

from reviews.grades.wording import grade_meaning, grade_tag

register = template.Library()
register.filter(grade_tag)
register.filter(grade_meaning)
