"""The refusals of a request that hold a value. They are listed, so that stored ones are known."""

from django.utils.translation import gettext_noop

TOO_LONG = gettext_noop("The address is longer than %(most)s characters.")
TOO_SLOW = gettext_noop("The server took longer than %(seconds)s seconds.")
ANSWERED = gettext_noop("The server answered %(status)s.")
TOO_MANY_MEGABYTES = gettext_noop("The file is larger than %(most)s MB.")
TOO_MANY_BYTES = gettext_noop("The file is larger than %(most)s bytes.")
TOO_MANY_REDIRECTS = gettext_noop("The address redirects more than %(most)s times.")

WITH_VALUES = (TOO_LONG, TOO_SLOW, ANSWERED, TOO_MANY_MEGABYTES, TOO_MANY_BYTES, TOO_MANY_REDIRECTS)
