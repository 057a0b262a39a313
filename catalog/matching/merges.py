"""Records how each listing came to its page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.utils import timezone

from catalog.matching.comparing.grouping import Link
from catalog.matching.loading import IDS_PER_QUERY
from catalog.matching.pages import Place
from catalog.models import KeptWording, Merge
from core.bulk import batches, insert_rows


def record_merges(
    groups: Sequence[Sequence[int]],
    pages: Sequence[int],
    links: Iterable[Link],
    before: Mapping[int, Place],
) -> None:
    """The links of a page form a tree. Its root is the listing with the longest standing there."""
    partners = defaultdict(list)
    for one, other, basis in links:
        partners[one].append((other, basis))
        partners[other].append((one, basis))
    merges = {}
    for members, page in zip(groups, pages, strict=True):
        standing = {
            id_: (before[id_].page != page, before[id_].came_by_merge, id_) for id_ in members
        }
        reached = [min(members, key=standing.__getitem__)]
        for partner in reached:
            for id_, basis in partners[partner]:
                if id_ not in merges and id_ != reached[0]:
                    merges[id_] = partner, basis
                    reached.append(id_)

    were_merged = [id_ for id_, place in before.items() if place.came_by_merge]
    shared = {page for members, page in zip(groups, pages, strict=True) if len(members) > 1}
    for batch in batches(were_merged, IDS_PER_QUERY):
        outdated = []
        stored = Merge.objects.filter(listing__in=batch).values_list("listing", "partner", "basis")
        for id_, partner, basis in stored:
            if merges.get(id_) == (partner, basis):
                del merges[id_]
            else:
                outdated.append(id_)
        Merge.objects.filter(listing__in=outdated).delete()
        no_longer_shared = {before[id_].page for id_ in outdated} - shared
        KeptWording.objects.filter(product__in=no_longer_shared).delete()
    now = timezone.now()
    rows = ((id_, *merge, now) for id_, merge in merges.items())
    insert_rows(Merge, ("listing", "partner", "basis", "time"), rows)
