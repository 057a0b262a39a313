"""The top categories, as the menu, the home page and the page of departments show them."""

from dataclasses import dataclass
from functools import lru_cache

from django.urls import reverse

from catalog.categories import Branch
from catalog.models import Product
from core.refreshing import Refreshing
from search.live import live_catalog
from search.shelf import Shelf
from storefront.cards import picture_url

_MENU_DEPARTMENTS = 6
_TILES = 6
_CHILDREN = 8


@dataclass(frozen=True, slots=True)
class CategoryLink:
    name: str
    url: str
    products: int

    @classmethod
    def to(cls, branch: Branch) -> "CategoryLink":
        return cls(branch.name, category_url(branch), branch.products)


@dataclass(frozen=True)
class Tile:
    link: CategoryLink
    picture: str | None


@dataclass(frozen=True)
class Outline:
    link: CategoryLink
    children: list[CategoryLink]
    more_children: int

    @classmethod
    def of(cls, branch: Branch) -> "Outline":
        shown = [CategoryLink.to(child) for child in branch.children[:_CHILDREN]]
        return cls(CategoryLink.to(branch), shown, len(branch.children) - len(shown))


def _read_menu() -> list[CategoryLink]:
    departments = live_catalog.get().shelf.tree.departments
    return [CategoryLink.to(branch) for branch in departments[:_MENU_DEPARTMENTS]]


menu = Refreshing(_read_menu)


@lru_cache(maxsize=1)
def department_tiles(shelf: Shelf) -> list[Tile]:
    """Each department with the picture of its dearest product, seldom one of the popular."""
    faces = {
        branch: int((shelf.in_categories(branch.ids()) * shelf.prices).argmax())
        for branch in shelf.tree.departments[:_TILES]
    }
    pictures = dict(Product.objects.filter(id__in=faces.values()).values_list("id", "picture"))
    return [
        Tile(CategoryLink.to(branch), picture_url(pictures[id_], "small"))
        for branch, id_ in faces.items()
    ]


def category_url(branch: Branch) -> str:
    return _address(branch.id, branch.name)


@lru_cache(maxsize=10_000)
def _address(category_id: int, name: str) -> str:
    return reverse("category", args=[category_id, Branch(category_id, name, None).slug])
