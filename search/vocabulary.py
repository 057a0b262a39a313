"""The operator's synonyms, as they are stored."""

from core.refreshing import Refreshing
from search.synonyms import Synonyms

live_synonyms: Refreshing[Synonyms] = Refreshing(tuple)
