"""Finds a path's place in the tree. In doubt it adds a branch, as a wrong fold hides goods."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from catalog.categories import vocabulary
from catalog.categories.names import MAX_DEPTH, name_key, name_keys, path_names, phrases, tidy_name

# Past this, a new path goes to the nearest category that exists.
MAX_CATEGORIES = 10_000

_HOME = name_key("Home")
_DEPARTMENT_OF_KIND = {
    kind: each for each in vocabulary.DEPARTMENTS for kind in name_keys(each.kinds)
}
# For each known name, those that can stand above it without changing what it is.
_MAY_STAND_ABOVE = {
    key: name_keys(f"{each.name}, {each.within}")
    for each in vocabulary.DEPARTMENTS
    for key in name_keys(f"{each.name}, {each.kinds}")
}
_NOT_HOME_GOODS = name_keys(vocabulary.NOT_HOME_GOODS) | {
    key for key, above in _MAY_STAND_ABOVE.items() if _HOME not in above
}
_QUALIFIERS = frozenset(map(name_key, vocabulary.QUALIFIERS.split()))


@dataclass(eq=False, slots=True)
class Node:
    id: int | None  # None until it is stored
    name: str
    parent: "Node | None" = None
    is_signpost: bool = False
    successor: "Node | None" = None

    @property
    def destination(self) -> "Node | None":
        return self.successor if self.is_signpost else self

    def above(self) -> list[str]:
        """The names of its ancestors, the department first."""
        return [*self.parent.above(), self.parent.name] if self.parent else []


class Placer:
    """None stands for the top of the tree, and so for "no category"."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.added: list[Node] = []
        self._children: dict[tuple[Node | None, str], Node] = {}
        self._named: dict[str, list[Node]] = defaultdict(list)
        for node in sorted(nodes, key=lambda each: each.is_signpost):
            self._index(node)

    def place(self, paths: Iterable[str]) -> dict[str, Node | None]:
        """The longest go first, so that a bare name can find them."""
        names = {path: path_names(path) for path in paths}
        longest_first = sorted(names, key=lambda path: -len(names[path]))
        return {path: self._place(names[path]) for path in longest_first}

    def _place(self, names: Sequence[str]) -> Node | None:
        node, missing = self._walk(None, names)
        if not missing:
            return node
        if len(missing) >= len(names) - 1 > 0 and self._starts_as_a_breadcrumb(names):
            return self._place(names[1:])
        for position in reversed(range(len(names) - len(missing), len(names))):
            if twin := self._twin(names[:position], names[position]):
                return self._grow(*self._walk(twin.destination, names[position + 1 :]))
        if not node and (department := _DEPARTMENT_OF_KIND.get(name_key(missing[0]))):
            node = self._place([department.name])
        return self._grow(*self._walk(node, missing))

    def _walk(self, node: Node | None, names: Sequence[str]) -> tuple[Node | None, Sequence[str]]:
        """As far as the names lead, and those that are left."""
        for position, name in enumerate(names):
            if not (child := self._children.get((node, name_key(name)))):
                return node, names[position:]
            node = child.destination
        return node, ()

    def _starts_as_a_breadcrumb(self, names: Sequence[str]) -> bool:
        """In "Home > Lamps", Home is a department; in "Home > Laptops" it is the front page."""
        if names[0].casefold() != "home":
            return False
        following = name_key(names[1])
        return following in _NOT_HOME_GOODS or (None, following) in self._children

    def _twin(self, above: Sequence[str], name: str) -> Node | None:
        """The category elsewhere in the tree that surely means the same."""
        key = name_key(name)
        namesakes = self._named.get(key, ())
        if (harmless := _MAY_STAND_ABOVE.get(key)) and _are_all(above, harmless):
            for node in namesakes:
                if _are_all(node.above(), harmless):
                    return node
        # One word alone, such as "Accessories", could mean anything.
        if not above and max(map(len, phrases(name))) < 2:
            return None
        twins = [node for node in namesakes if _is_shortened(above, node.above())]
        return twins[0] if len({node.destination for node in twins}) == 1 else None

    def _grow(self, node: Node | None, names: Sequence[str]) -> Node | None:
        depth = len(node.above()) + 1 if node else 0
        for name in names[: MAX_DEPTH - depth]:
            if len(self._children) >= MAX_CATEGORIES:
                break
            node = Node(None, tidy_name(name), node)
            self.added.append(node)
            self._index(node)
        return node

    def _index(self, node: Node) -> None:
        key = name_key(node.name)
        if self._children.setdefault((node.parent, key), node) is node:
            self._named[key].append(node)


def _are_all(names: Iterable[str], keys: frozenset[str]) -> bool:
    """Each name is one of the keys, or lists one, as "Computers & Office" does."""
    return all(
        name_key(name) in keys or any(name_key(" ".join(each)) in keys for each in phrases(name))
        for name in names
    )


def _is_shortened(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether `short` is `full` less its first levels, none of which changes the goods."""
    cut = len(full) - len(short)
    return (
        cut >= 0
        and list(map(name_key, short)) == list(map(name_key, full[cut:]))
        and not any(map(_qualifies, full[:cut]))
    )


def _qualifies(name: str) -> bool:
    """Only the first thing named counts: "Phones & Accessories" holds phones."""
    first = phrases(name)[:1]
    return any(name_key(word) in _QUALIFIERS for words in first for word in words)
