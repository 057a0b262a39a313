"""Why a picture did not load. Shops share that knowledge, so it is stored in English."""

from catalog.pictures import storing
from core.fetching import refusals
from core.sentences import as_sentence, recognise, retold

_CLAUSES = (storing.TOO_LARGE, storing.TOO_MANY_PIXELS, storing.NOT_A_PICTURE)


def shown_problem(stored: str) -> str:
    clause = stored[:1].lower() + stored[1:-1]
    if recognise(clause, _CLAUSES):
        return as_sentence(retold(clause, _CLAUSES))
    return retold(stored, refusals.WITH_VALUES)
