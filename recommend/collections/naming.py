"""Names for groups of products: their top terms, in the phrases and spellings that shops use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recommend.collections.wording import Run, Wording, terms_of, text_of
from search.index import ProductText
from search.words import is_unspaced

_MOST_PHRASES = 3
_LONGEST_NAME = 36
_MOST_WORDS = 3
_MOST_CHARACTERS = 8  # of a phrase in a script without spaces
_DESCRIPTION_CHARACTERS = 300
# A word joins a phrase if it stands beside it in this share of the products that have the phrase.
_USUALLY = 0.6
_FEWEST_HOLDERS = 0.15  # the share of the group that must have a phrase
# A further phrase names this share of the group that the earlier ones do not, or half of it all;
_MORE_NAMED = 0.2
_OWN_TERM = 0.35  # and the group has this share of the products with its word.


class TopTerm(NamedTuple):
    term: int
    own_share: float  # of all the products that have it, those in this group


class Phrase(NamedTuple):
    text: str
    terms: frozenset[int]
    is_own: bool  # whether its word is mostly this group's
    is_telling: bool  # whether it says more of the group than the phrases before it


class _Place(NamedTuple):
    product: int
    run: Run
    start: int
    end: int

    @property
    def words(self) -> Run:
        return self.run[self.start : self.end]

    def widened(self) -> Iterator["_Place"]:
        """By a word on either side, which may lie beyond a small word."""
        for at in range(self.end, min(self.end + 2, len(self.run))):
            if self.run[at].term:
                yield _Place(self.product, self.run, self.start, at + 1)
                break
        for at in range(self.start - 1, max(self.start - 3, -1), -1):
            if self.run[at].term:
                yield _Place(self.product, self.run, at, self.end)
                break


def phrases_of(
    top_terms: Sequence[TopTerm], texts: Sequence[ProductText], wording: Wording
) -> list[Phrase]:
    """What these products call their top terms, in that order, with no word twice."""
    names = [(each.title, each.category, each.other_names) for each in texts]
    prose = [(each.description[:_DESCRIPTION_CHARACTERS],) for each in texts]
    category = _shared_category(top_terms, texts, wording)
    found = _phrases(top_terms, names, wording, category)
    return found or _phrases(top_terms, prose, wording, [])


def distinct_names(groups: Sequence[Sequence[Phrase]]) -> list[list[str]]:
    """Each group's name, as a few phrases. Empty if it has none that an earlier group lacks."""
    taken: set[frozenset[int]] = set()
    names = []
    for phrases in groups:
        name: list[Phrase] = list(phrases[:1])
        rest: list[Phrase] = []
        for phrase in phrases[1:]:
            length = sum(len(each.text) + 2 for each in name) + len(phrase.text)
            fits = len(name) < _MOST_PHRASES and length <= _LONGEST_NAME
            (name if fits and phrase.is_telling else rest).append(phrase)
        rest.sort(key=lambda each: not each.is_own)
        choices = [name, *([*name[: _MOST_PHRASES - 1], each] for each in rest)]
        if len(_all_terms(name)) == 1 and not name[0].is_own:  # too common alone, as "Spray" is
            choices.append(choices.pop(0))
        name = next((each for each in choices if _all_terms(each) not in taken), [])
        taken.add(_all_terms(name))
        names.append([each.text for each in name])
    return names


def _shared_category(
    top_terms: Sequence[TopTerm], texts: Sequence[ProductText], wording: Wording
) -> list[Phrase]:
    """It leads the name, as it says what the things are where a brand or a part would not."""
    leaves = Counter(each.category.partition(" ; ")[0].rpartition(">")[2].strip() for each in texts)
    for leaf, holders in leaves.most_common(1):
        words = tuple(word for run in wording.runs(leaf) for word in run)
        is_clean = len(leaf) <= _LONGEST_NAME and text_of(words) == leaf
        is_top = any(each.term in terms_of(words) for each in top_terms)
        if is_clean and is_top and words[0].term and holders >= _USUALLY * len(texts):
            return [Phrase(leaf, terms_of(words), True, True)]
    return []


def _phrases(
    top_terms: Sequence[TopTerm],
    texts: Sequence[Sequence[str]],
    wording: Wording,
    leading: list[Phrase],
) -> list[Phrase]:
    places: dict[int, list[_Place]] = {each.term: [] for each in top_terms}
    for product, own in enumerate(texts):
        for run in (run for text in own for run in wording.runs(text)):
            for at, word in enumerate(run):
                if word.term in places:
                    places[word.term].append(_Place(product, run, at, at + 1))
    phrases, unnamed = list(leading), set(range(0 if leading else len(texts)))
    for term, own_share in top_terms:
        used = _all_terms(phrases)
        if term in used or len(_holders(places[term])) < max(2, _FEWEST_HOLDERS * len(texts)):
            continue
        grown = _grown(places[term], {0, *places})
        words, holders = _usual_spelling(grown), _holders(grown)
        if used & terms_of(words):
            continue
        is_broad = len(holders & unnamed) >= _MORE_NAMED * len(texts) or (
            2 * len(holders) > len(texts)
        )
        is_own = own_share >= _OWN_TERM and not _is_spec(words)
        is_telling = not used or (is_broad and is_own)
        if is_telling:
            unnamed -= holders
        phrases.append(Phrase(text_of(words), terms_of(words), is_own, is_telling))
    return phrases


def _grown(places: list[_Place], allowed: set[int]) -> list[_Place]:
    """From "polish" to "nail polish", for as long as most of the products go along."""
    longest = _MOST_CHARACTERS if is_unspaced(places[0].words[0].written) else _MOST_WORDS
    needed = max(2, _USUALLY * len(_holders(places)))
    while True:
        wider = defaultdict(list)
        for place in places:
            for each in place.widened():
                wider[tuple(word.term for word in each.words)].append(each)
        fitting = (
            found for key, found in wider.items() if len(key) <= longest and allowed.issuperset(key)
        )
        best = max(fitting, key=lambda found: len(_holders(found)), default=[])
        if len(_holders(best)) < needed:
            return places
        places = best


def _usual_spelling(places: Sequence[_Place]) -> Run:
    """The commonest, but not in capitals only if any shop writes it otherwise."""
    counts = Counter(place.words for place in places)
    return max(counts, key=lambda words: (not _is_shouted(words), counts[words]))


def _is_shouted(words: Run) -> bool:
    return any(word.written.isupper() and len(word.written) > 5 for word in words)


def _is_spec(words: Run) -> bool:
    """As "SSD" is, and the last word of "2 Person"."""
    first = words[0]
    return first.follows_number or (first.written.isupper() and len(text_of(words)) <= 5)


def _holders(places: Iterable[_Place]) -> set[int]:
    return {place.product for place in places}


def _all_terms(phrases: Iterable[Phrase]) -> frozenset[int]:
    return frozenset().union(*(each.terms for each in phrases))
