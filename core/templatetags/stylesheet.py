from django import template

from core.stylesheet import stylesheet_url

register = template.Library()
register.simple_tag(stylesheet_url, name="stylesheet_url")
