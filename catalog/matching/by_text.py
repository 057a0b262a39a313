"""Judges a shop's pending listings, and stores the outcome. It loads scipy, so no page calls it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from django.utils import timezone
from django.utils.translation import ngettext

from catalog.cards import BATCH, catalog_write, refresh_cards
from catalog.matching.blocks import load_neighbours
from catalog.matching.comparing.grouping import Pair, pair_of
from catalog.matching.comparing.judging import AMBIGUOUS, Judge, Verdict
from catalog.matching.loading import IDS_PER_QUERY, fingerprint, load_profiles, matches_of
from catalog.matching.regrouping import settle
from catalog.models import Basis, Listing, Match, PendingBatch
from core.bulk import batches, in_turns, insert_rows
from core.progress import Progress
from core.sentences import fill

# Bounds the memory that judging takes.
_LISTINGS_AT_ONCE = 1500


class _Store:
    profiles = staticmethod(load_profiles)

    def rejected(self, ids: Collection[int]) -> dict[int, list[int]]:
        return self._paired(ids, Match.State.REJECTED)

    def partners(self, ids: Collection[int]) -> dict[int, list[int]]:
        return self._paired(ids, Match.State.SURE)

    def _paired(self, ids: Collection[int], state: Match.State) -> dict[int, list[int]]:
        paired = defaultdict(list)
        for batch in map(set, batches(ids, IDS_PER_QUERY)):
            for older, newer in matches_of(batch).filter(state=state).values_list("older", "newer"):
                for one, other in ((older, newer), (newer, older)):
                    if one in batch:
                        paired[one].append(other)
        return paired


def match_by_text(shop_id: int, batch_ids: Sequence[int], progress: Progress) -> None:
    neighbours = load_neighbours(progress)
    done = 0
    for taken, ids in _rounds(batch_ids):
        progress(_progress_line(done))
        judge = Judge(shop_id, neighbours, _Store())
        verdicts = defaultdict(list)
        for verdict in judge.verdicts(ids):
            # A shared barcode is for `settle` to weigh.
            if verdict.own.barcodes.isdisjoint(verdict.other.barcodes):
                verdicts[verdict.own.id].append(verdict)
        unsettled = judge.unsettled
        for batch in in_turns(ids, BATCH):
            with catalog_write():
                done += len(batch)
                progress(_progress_line(done))
                touched = _unsettle(unsettled)
                touched |= _replace(batch, list(chain.from_iterable(verdicts[i] for i in batch)))
                products = settle(touched, newcomers=batch)
                refresh_cards(products, reworded=products)
            unsettled = []
        PendingBatch.objects.filter(id__in=taken).delete()


def _progress_line(done: int) -> str:
    line = ngettext(
        "Matching with other shops: %(count)s listing done",
        "Matching with other shops: %(count)s listings done",
        done,
    )
    return fill(line, count=done)


def _rounds(batch_ids: Sequence[int]) -> Iterator[tuple[list[int], list[int]]]:
    """Pending batches, a few at a time, with their listings."""
    taken, ids = [], set[int]()
    for batch_id in batch_ids:
        taken.append(batch_id)
        ids.update(*PendingBatch.objects.filter(id=batch_id).values_list("listing_ids", flat=True))
        if len(ids) >= _LISTINGS_AT_ONCE or batch_id == batch_ids[-1]:
            yield taken, sorted(ids)
            taken, ids = [], set()


def _unsettle(pairs: Collection[Pair]) -> set[int]:
    for older, newer in (pair_of(*pair) for pair in pairs):
        Match.objects.filter(older=older, newer=newer, state=Match.State.SURE).update(
            state=Match.State.DOUBTFUL, doubt=AMBIGUOUS
        )
    return set(chain.from_iterable(pairs))


def _replace(ids: Collection[int], verdicts: Sequence[Verdict]) -> set[int]:
    """Put these in place of the listings' earlier verdicts. Gives those whose page may change."""
    earlier = [
        match
        for match in matches_of(ids)
        if match.state in (Match.State.SURE, Match.State.DOUBTFUL) and match.basis != Basis.BARCODE
    ]
    Match.objects.filter(id__in=[match.id for match in earlier]).delete()
    now = timezone.now()
    insert_rows(
        Match,
        ("older", "newer", "state", "basis", "confidence", "doubt", "fingerprint", "time"),
        (
            (
                *pair_of(each.own.id, each.other.id),
                Match.State.DOUBTFUL if each.doubt else Match.State.SURE,
                Basis.CODE if each.is_by_code else Basis.TEXT,
                each.confidence,
                each.doubt[:200],
                fingerprint(each.own, each.other),
                now,
            )
            for each in _one_doubt_a_page(verdicts)
        ),
        unique=("older", "newer"),
    )
    were_sure = {match.older_id for match in earlier if match.state == Match.State.SURE}
    return were_sure | {each.own.id for each in verdicts if not each.doubt}


def _one_doubt_a_page(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The operator is asked once, however many shops the other page has."""
    doubtful = sorted((each for each in verdicts if each.doubt), key=lambda each: each.confidence)
    others = Listing.objects.filter(id__in={each.other.id for each in doubtful})
    pages = dict(others.values_list("id", "product"))
    best = {(each.own.id, pages.get(each.other.id)): each for each in doubtful}
    return [*(each for each in verdicts if not each.doubt), *best.values()]
