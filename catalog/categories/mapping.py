"""Maps shops' own category paths into the store's tree, once each."""

from collections.abc import Iterable, Sequence

from catalog.categories.placing import Node, Placer
from catalog.models import Category, ShopCategory
from core.bulk import among, insert_for_ids, insert_rows
from shops.models import Shop


def category_ids(shop: Shop, paths: Iterable[str]) -> dict[str, int]:
    """The category of each path that has one. Call inside `catalog_write`.

    Only an approved shop's paths count, since the first to use a category names it for all.
    """
    wanted = dict.fromkeys(filter(None, paths))
    if not wanted or not Shop.objects.filter(id=shop.id, status=Shop.Status.APPROVED).exists():
        return {}
    stored = ShopCategory.objects.filter(shop=shop, path__in=among(wanted))
    ids: dict[str, int | None] = dict(stored.values_list("path", "category"))
    if new := [path for path in wanted if path not in ids]:
        placer = Placer(_stored_nodes())
        places = placer.place(new)
        _store(placer.added)
        ids |= {path: node.id if node else None for path, node in places.items()}
        rows = ((shop.id, path, ids[path]) for path in new)
        insert_rows(ShopCategory, ("shop", "path", "category"), rows)
    return {path: id_ for path, id_ in ids.items() if id_}


def _stored_nodes() -> Iterable[Node]:
    fields = ("id", "name", "is_signpost", "parent", "successor")
    rows = list(Category.objects.order_by("id").values_list(*fields))
    nodes = {id_: Node(id_, name, None, is_signpost) for id_, name, is_signpost, _, _ in rows}
    for id_, _, _, parent_id, successor_id in rows:
        nodes[id_].parent, nodes[id_].successor = nodes.get(parent_id), nodes.get(successor_id)
    return nodes.values()


def _store(nodes: Sequence[Node]) -> None:
    """One query for each level, as children need their parents' ids."""
    while level := [n for n in nodes if not n.id and (not n.parent or n.parent.id)]:
        rows = ((n.name, n.parent.id if n.parent else None, False) for n in level)
        ids = insert_for_ids(Category, ("name", "parent", "is_signpost"), rows)
        for node, id_ in zip(level, ids, strict=True):
            node.id = id_
