"""Words that the operator says mean the same."""

from collections.abc import Sequence

# Each group's phrases, as they were typed.
Synonyms = Sequence[Sequence[str]]
