"""The count on the Inbox tab, which every page of a shop shows."""

from django import template

from reviews.inbox.finding import waiting_count

register = template.Library()
register.simple_tag(waiting_count, name="waiting_in_inbox")
