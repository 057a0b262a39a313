from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from django.http import HttpRequest

from catalog.categories import Branch
from catalog.models import Product
from core.refreshing import Refreshing
from search.live import live_catalog
from search.shelf import Shelf
from storefront.cards import picture_url

_MENU_DEPARTMENTS = 12
_TILES = 6

menu = Refreshing(lambda: live_catalog.get().shelf.tree.departments[:_MENU_DEPARTMENTS])


@dataclass(frozen=True)
class Tile:
    branch: Branch
    picture: str | None


def menu_context(request: HttpRequest) -> dict[str, Callable[[], list[Branch]]]:
    return {"departments": menu.get}


@lru_cache(maxsize=1)
def department_tiles(shelf: Shelf) -> list[Tile]:
    """Each department with the picture of its dearest product, seldom one of the popular."""
    faces = {
        branch: int((shelf.in_categories(branch.ids()) * shelf.rows["price"]).argmax())
        for branch in shelf.tree.departments[:_TILES]
    }
    pictures = dict(Product.objects.filter(id__in=faces.values()).values_list("id", "picture"))
    return [Tile(branch, picture_url(pictures[id_], "small")) for branch, id_ in faces.items()]
