"""What is stored of the words that people type."""

import re

from django.utils.translation import gettext as _

from core.errors import RefusalError
from core.locales import number

# Control characters, and halves of surrogate pairs, which JSON can carry and no database can.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def tidy(text: str, longest: int) -> str:
    text = _UNSTORABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip()
    if len(text) > longest:
        raise RefusalError(
            _("That is too long. Shorten it to %(number)s characters.")
            % {"number": number(longest)}
        )
    return text
