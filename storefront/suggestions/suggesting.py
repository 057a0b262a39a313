"""What the search box offers while a shopper types. It is the same for everyone."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from catalog.categories import Branch, Tree
from recommend.hybrid import rank
from search.languages import language_of
from search.live import Snapshot
from search.understanding import answer
from search.words import raw_words, tidied
from storefront.cards import Card, cards
from storefront.departments import category_url
from storefront.sellers import sellers
from storefront.suggestions.completing import complete

T = TypeVar("T")

_MOST_PRODUCTS = 4
_MOST_PLACES = 2  # of each kind


class Completion(NamedTuple):
    text: str
    url: str


class Place(NamedTuple):
    name: str
    note: str
    url: str


class Suggestions(NamedTuple):
    completions: list[Completion]
    categories: list[Place]
    brands: list[Place]
    shops: list[Place]
    products: list[Card]


def suggest(catalog: Snapshot, typed: str) -> Suggestions:
    language = catalog.index.settings.language
    query = " ".join(typed.split()) + " " * typed[-1:].isspace()
    if not (starts := _starts(query, language)):
        return Suggestions([], [], [], [], [])

    completed = complete(catalog.index, query)
    found = answer(catalog, completed.likeliest)
    products = cards(rank(catalog.shelf, found.scores, limit=_MOST_PRODUCTS))
    seen = [*(card.brand for card in products), *completed.brands]
    brands = _named({_key(brand, language): brand for brand in seen}.items(), starts)
    brand_keys = {_key(brand, language) for brand in brands}
    texts = [text for text in completed.texts if _key(text, language) not in brand_keys]
    branches = _named(_fullest_first(catalog.shelf.tree, language), starts)
    shops = _named(((_key(shop.name, language), shop) for shop in sellers.get()), starts)
    search = reverse("search")
    return Suggestions(
        completions=[Completion(text, f"{search}?{urlencode({'q': text})}") for text in texts],
        categories=[_category(branch) for branch in branches],
        brands=[Place(name, _("Brand"), f"{search}?{urlencode({'q': name})}") for name in brands],
        shops=[Place(shop.name, _("Shop"), reverse("shop", args=[shop.slug])) for shop in shops],
        products=products,
    )


def _category(branch: Branch) -> Place:
    note = (
        _("Category in %(parent)s") % {"parent": branch.parent.name}
        if branch.parent
        else _("Department")
    )
    return Place(branch.name, note, category_url(branch))


@lru_cache(maxsize=1)
def _fullest_first(tree: Tree, language: str) -> list[tuple[str, Branch]]:
    branches = sorted(tree.branches.values(), key=lambda branch: -branch.products)
    return [(_key(branch.name, language), branch) for branch in branches]


def _starts(text: str, language: str) -> list[str]:
    """Each word after a space, so that it matches only where a word starts."""
    return [f" {word}" for word in raw_words(tidied(text, language_of(language)))]


@lru_cache(maxsize=30_000)
def _key(name: str, language: str) -> str:
    return "".join(_starts(name, language))


def _named(by_key: Iterable[tuple[str, T]], starts: list[str]) -> list[T]:
    """The first few whose name has all the typed words."""
    last = starts[-1]
    found = (item for key, item in by_key if last in key and all(each in key for each in starts))
    return list(islice(found, _MOST_PLACES))
