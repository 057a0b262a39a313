"""The operator's synonyms, as they are stored."""

import re
from functools import lru_cache

from django.conf import settings
from django.utils.translation import gettext as _

from core.bulk import exclusively
from core.errors import RefusalError
from core.locales import number
from core.refreshing import Refreshing
from search.models import SynonymGroup
from search.synonyms import Synonyms
from search.words import words

MOST_GROUPS = 1000
MOST_PHRASES = 10
LONGEST_PHRASE = 60

_COMMAS = re.compile("[,،，、\n]")


def _read() -> Synonyms:
    return _groups(tuple(SynonymGroup.objects.order_by("id").values_list("text", flat=True)))


@lru_cache(maxsize=1)
def _groups(texts: tuple[str, ...]) -> Synonyms:
    """The very same object while nothing changes, so what is derived from it can be kept."""
    return tuple(tuple(text.split("\n")) for text in texts)


live_synonyms: Refreshing[Synonyms] = Refreshing(_read)


def save_synonyms(typed: str, group_id: int | None = None) -> None:
    """Add a group, or reword one, from phrases with commas between them."""
    phrases = _phrases(typed)
    with exclusively("synonyms"):
        others = dict(SynonymGroup.objects.values_list("id", "text"))
        if group_id is not None and others.pop(group_id, None) is None:
            raise RefusalError(_("That group has been removed."))
        if len(others) >= MOST_GROUPS:
            message = _("The limit on groups is %(limit)s. Remove one first.")
            raise RefusalError(message % {"limit": number(MOST_GROUPS)})
        wanted = {phrase.casefold() for phrase in phrases}
        if any(wanted <= set(text.casefold().split("\n")) for text in others.values()):
            raise RefusalError(_("Another group already has all of these."))
        SynonymGroup(id=group_id, text="\n".join(phrases)).save()
    live_synonyms.forget()


def remove_synonyms(group_id: int) -> None:
    SynonymGroup.objects.filter(id=group_id).delete()
    live_synonyms.forget()


def _phrases(typed: str) -> list[str]:
    parts = (" ".join(part.split()) for part in _COMMAS.split(typed.replace("\0", " ")))
    phrases = list({part.casefold(): part for part in parts if part}.values())
    if len(phrases) < 2:
        raise RefusalError(_("Give at least two different words or phrases, with commas between."))
    if len(phrases) > MOST_PHRASES:
        message = _("The limit on phrases in a group is %(limit)s.")
        raise RefusalError(message % {"limit": number(MOST_PHRASES)})
    for phrase in phrases:
        if len(phrase) > LONGEST_PHRASE:
            message = _("“%(phrase)s…” is too long. The limit on characters is %(limit)s.")
            raise RefusalError(message % {"phrase": phrase[:20], "limit": number(LONGEST_PHRASE)})
        if not words(phrase, settings.LANGUAGE_CODE):
            message = _("Search ignores “%(phrase)s”, so it cannot be a synonym.")
            raise RefusalError(message % {"phrase": phrase})
    return phrases
