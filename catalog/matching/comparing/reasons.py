"""Reasons for doubt are made, compared and stored in English, and translated only to be shown."""


def gettext_noop(reason: str) -> str:
    """Marks it for translators. Django's own would need the settings."""
    return reason


TOO_LITTLE_IN_COMMON = gettext_noop("They have too little in common")
OTHER_CODES = gettext_noop("The model codes differ")

AMONG_OTHERS = gettext_noop("%(reason)s, among the listings that would meet")
ONLY_ONE_SAYS = gettext_noop("Only one says “%(word)s”")
DETAIL_DIFFERS = gettext_noop("“%(name)s” differs")
DIMENSION_DIFFERS = gettext_noop("The %(dimension)s differs")
DIMENSION_UNSTATED = gettext_noop("They do not state the same %(dimension)s")
