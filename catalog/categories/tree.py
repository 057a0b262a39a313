"""The category tree as pages read it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.text import slugify

from catalog.categories.names import SEPARATOR
from catalog.models import Category

CategoryRow = tuple[Any, ...]


@dataclass(eq=False)
class Branch:
    id: int
    name: str
    parent: "Branch | None"
    products: int = 0
    children: list["Branch"] = field(default_factory=list)
    # Of the categories merged into it, whose products may still be on their way.
    former_ids: list[int] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return slugify(self.name, allow_unicode=True) or "category"

    @property
    def path(self) -> str:
        return SEPARATOR.join(branch.name for branch in self.trail())

    def trail(self) -> list["Branch"]:
        """From the department down to this category."""
        return [*(self.parent.trail() if self.parent else ()), self]

    def ids(self) -> Iterator[int]:
        """Its own ids and those of all the categories below it."""
        yield self.id
        yield from self.former_ids
        for child in self.children:
            yield from child.ids()


@dataclass(frozen=True, eq=False)
class Tree:
    departments: list[Branch]
    branches: dict[int, Branch]
    successors: dict[int, int] = field(default_factory=dict)

    def find(self, category_id: int) -> Branch | None:
        """The category with this id, or the one that it has become part of."""
        return self.branches.get(self.successors.get(category_id, category_id))

    def paths(self, limit: int) -> list[str]:
        """To suggest in a form: the shallowest, in alphabetical order."""
        shallowest = sorted(self.branches.values(), key=lambda each: len(each.trail()))[:limit]
        return sorted((branch.path for branch in shallowest), key=str.casefold)


def category_tree(products_by_category: Mapping[int, int], *, with_empty: bool = False) -> Tree:
    """The categories that hold a product, the fullest first."""
    return tree_of(category_rows(), products_by_category, with_empty=with_empty)


def category_rows() -> tuple[CategoryRow, ...]:
    fields = ("id", "name", "parent", "is_signpost", "successor")
    return tuple(Category.objects.order_by("id").values_list(*fields))


def tree_of(
    rows: Sequence[CategoryRow],
    products_by_category: Mapping[int, int],
    *,
    with_empty: bool = False,
) -> Tree:
    branches = {id_: Branch(id_, name, None) for id_, name, _, signpost, _ in rows if not signpost}
    successors = {}
    for id_, _, parent_id, is_signpost, successor_id in rows:
        if not is_signpost:
            branches[id_].parent = branches.get(parent_id)
        elif successor_id:
            successors[id_] = successor_id
            branches[successor_id].former_ids.append(id_)
    for id_, *_ in rows:
        if count := products_by_category.get(id_):
            holder = branches.get(successors.get(id_, id_))
            for branch in holder.trail() if holder else ():
                branch.products += count
    shown = {id_: branch for id_, branch in branches.items() if branch.products or with_empty}
    departments: list[Branch] = []
    for branch in sorted(shown.values(), key=lambda each: (-each.products, each.name)):
        (branch.parent.children if branch.parent else departments).append(branch)
    return Tree(departments, shown, successors)
