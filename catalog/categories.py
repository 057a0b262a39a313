"""The store's category tree, grown from the paths that shops write."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from django.utils.text import slugify

from catalog.models import Category
from shops.models import Shop

SEPARATOR = " > "


def category_ids(shop: Shop, paths: Iterable[str]) -> dict[str, int]:
    """The category of each path, created with its parents if new. Call inside `catalog_write`.

    Only an approved shop's paths count, since the first to use a category names it for all.
    """
    if not Shop.objects.filter(id=shop.id, status=Shop.Status.APPROVED).exists():
        return {}
    names: dict[str, str] = {}
    for path in dict.fromkeys(filter(None, paths)):
        parts = path.split(SEPARATOR)
        names |= {SEPARATOR.join(parts[: depth + 1]): part for depth, part in enumerate(parts)}
    stored = Category.objects.filter(key__in=[path.casefold() for path in names])
    ids = dict(stored.values_list("key", "id"))
    for path, name in names.items():  # parents come before their children
        if (key := path.casefold()) not in ids:
            parent_id = ids.get(key.rpartition(SEPARATOR)[0])
            ids[key] = Category.objects.create(key=key, name=name, parent_id=parent_id).id
    return {path: ids[path.casefold()] for path in names}


@dataclass(eq=False)
class Branch:
    id: int
    name: str
    parent: "Branch | None"
    products: int = 0
    children: list["Branch"] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return slugify(self.name, allow_unicode=True) or "category"

    def trail(self) -> list["Branch"]:
        """From the department down to this category."""
        return [*(self.parent.trail() if self.parent else ()), self]

    def ids(self) -> Iterator[int]:
        """Its own id and those of all the categories below it."""
        yield self.id
        for child in self.children:
            yield from child.ids()


@dataclass(frozen=True)
class Tree:
    departments: list[Branch]
    branches: dict[int, Branch]


def category_tree(products_by_category: Mapping[int, int]) -> Tree:
    """Only the categories that hold a product, the fullest first."""
    branches: dict[int | None, Branch] = {}
    for id_, name, parent_id in Category.objects.order_by("id").values_list("id", "name", "parent"):
        branches[id_] = Branch(id_, name, branches.get(parent_id))
        for branch in branches[id_].trail():
            branch.products += products_by_category.get(id_, 0)
    filled = [branch for branch in branches.values() if branch.products]
    children = defaultdict(list)
    for branch in sorted(filled, key=lambda each: (-each.products, each.name)):
        children[branch.parent].append(branch)
    for branch in filled:
        branch.children = children[branch]
    return Tree(children[None], {branch.id: branch for branch in filled})
