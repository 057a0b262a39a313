"""The operator's edits of the tree. Each leaves a signpost, so that later uploads follow it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from catalog.cards import catalog_write
from catalog.categories.names import MAX_DEPTH, MAX_NAME_LENGTH, name_key
from catalog.categories.refiling import start_refiling
from catalog.categories.tree import Branch, Tree, category_tree
from catalog.models import CatalogChange, Category, Product, ShopCategory
from core.errors import RefusalError
from core.sentences import fill


def add_category(name: str, parent_id: int | None) -> None:
    with _editing() as tree:
        parent, name = _find_parent(tree, parent_id), _checked(name)
        _refuse_namesake(tree, parent, name)
        _refuse_depth(parent, 1)
        Category.objects.create(name=name, parent_id=parent_id)


def rename_category(category_id: int, name: str) -> None:
    with _editing() as tree:
        branch, name = _find(tree, category_id), _checked(name)
        _refuse_namesake(tree, branch.parent, name, besides=branch)
        if name_key(name) != name_key(branch.name):
            _leave_signpost(branch)
        Category.objects.filter(id=branch.id).update(name=name)


def move_category(category_id: int, parent_id: int | None) -> None:
    with _editing() as tree:
        branch, parent = _find(tree, category_id), _find_parent(tree, parent_id)
        if parent and branch in parent.trail():
            raise RefusalError(
                fill(
                    gettext("%(category)s cannot be moved into itself or its own parts."),
                    category=branch.name,
                )
            )
        _refuse_namesake(tree, parent, branch.name, besides=branch)
        _refuse_depth(parent, _levels(branch))
        if parent is not branch.parent:
            _leave_signpost(branch)
            Category.objects.filter(id=branch.id).update(parent=parent_id)


def merge_category(category_id: int, target_id: int | None) -> None:
    """Its listings and subcategories go to the target, where namesakes merge in turn."""
    if target_id is None:
        raise RefusalError(gettext("Choose the category to merge it into."))
    with _editing() as tree:
        branch, target = _find(tree, category_id), _find(tree, target_id)
        if branch in target.trail():
            raise RefusalError(
                fill(
                    gettext("%(category)s cannot be merged into itself or its own parts."),
                    category=branch.name,
                )
            )
        _refuse_depth(target, _levels(branch) - 1)
        _dissolve(branch.id, target.id)


def delete_category(category_id: int) -> None:
    """What it holds moves up a level. A department's own listings are left with no category."""
    with _editing() as tree:
        branch = _find(tree, category_id)
        _dissolve(branch.id, _id(branch.parent))


def send_path(mapping_id: int, category_id: int | None) -> None:
    """Choose where one of a shop's own paths goes, now and in later uploads."""
    with _editing() as tree:
        _find_parent(tree, category_id)
        ShopCategory.objects.filter(id=mapping_id).update(category=category_id, refile_from=0)


def category_named(text: str) -> int | None:
    """The category with this whole path, or the only one whose path ends so. Blank is none."""
    if not text.strip():
        return None
    keys = [name_key(name.strip()) for name in text.split(">")]
    found = [
        branch
        for branch in category_tree({}, with_empty=True).branches.values()
        if [name_key(each.name) for each in branch.trail()[-len(keys) :]] == keys
    ]
    found = [branch for branch in found if len(branch.trail()) == len(keys)] or found
    if not found:
        raise RefusalError(
            fill(
                gettext("There is no category “%(name)s”. Choose one from the list."),
                name=text[:200],
            )
        )
    if len(found) > 1:
        raise RefusalError(
            fill(
                gettext("That could be %(one)s or %(other)s. Give the whole path."),
                one=found[0].path,
                other=found[1].path,
            )
        )
    return found[0].id


@contextmanager
def _editing() -> Iterator[Tree]:
    with catalog_write():
        yield category_tree({}, with_empty=True)
        start_refiling()
        # Each web process reads the tree again after a change to any product.
        if product := Product.objects.first():
            CatalogChange.objects.create(product=product, reworded=False, time=timezone.now())


def _dissolve(category_id: int, target_id: int | None) -> None:
    Category.objects.filter(id=category_id).update(is_signpost=True, successor=target_id)
    Category.objects.filter(successor=category_id).update(successor=target_id)
    ShopCategory.objects.filter(category=category_id).update(category=target_id)
    residents = {name_key(name): id_ for id_, name in _children(target_id)}
    arrivals = list(_children(category_id))
    Category.objects.filter(parent=category_id).update(parent=target_id)
    for id_, name in arrivals:
        if namesake_id := residents.get(name_key(name)):
            _dissolve(id_, namesake_id)


def _children(parent_id: int | None) -> "QuerySet[Category, tuple[int, str]]":
    return Category.objects.filter(parent=parent_id, is_signpost=False).values_list("id", "name")


def _leave_signpost(branch: Branch) -> None:
    Category.objects.create(
        name=branch.name, parent_id=_id(branch.parent), is_signpost=True, successor_id=branch.id
    )


def _id(branch: Branch | None) -> int | None:
    return branch.id if branch else None


def _find(tree: Tree, category_id: int) -> Branch:
    if branch := tree.branches.get(category_id):
        return branch
    raise RefusalError(gettext("That category has just been merged or deleted."))


def _find_parent(tree: Tree, category_id: int | None) -> Branch | None:
    return None if category_id is None else _find(tree, category_id)


def _levels(branch: Branch) -> int:
    return 1 + max(map(_levels, branch.children), default=0)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not name_key(name) or len(name) > MAX_NAME_LENGTH:
        raise RefusalError(
            fill(
                gettext("A category needs a name of 1 to %(most)s characters."),
                most=MAX_NAME_LENGTH,
            )
        )
    if ">" in name or not name.isprintable():
        raise RefusalError(gettext("A name cannot hold > or control characters."))
    return name


def _refuse_namesake(
    tree: Tree, parent: Branch | None, name: str, besides: Branch | None = None
) -> None:
    for sibling in parent.children if parent else tree.departments:
        if sibling is not besides and name_key(sibling.name) == name_key(name):
            raise RefusalError(
                fill(
                    gettext("%(category)s already exists. Merge into it, or use another name."),
                    category=sibling.path,
                )
            )


def _refuse_depth(parent: Branch | None, levels: int) -> None:
    if levels + (len(parent.trail()) if parent else 0) > MAX_DEPTH:
        raise RefusalError(
            fill(gettext("The tree can be at most %(most)s levels deep."), most=MAX_DEPTH)
        )
