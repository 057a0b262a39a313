"""What people decide about matches. Their word outlasts every upload."""

from collections.abc import Collection, Iterable
from itertools import product

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from accounts.models import User
from catalog.cards import catalog_write, refresh_cards
from catalog.matching.comparing.grouping import Pair, pair_of
from catalog.matching.loading import fingerprint, load_profiles, matches_between
from catalog.matching.pending import mark_pending
from catalog.matching.regrouping import settle
from catalog.matching.wording import adopt_wording
from catalog.models import Basis, Listing, Match, MatchReport, Merge
from core.bulk import insert_rows
from core.errors import RefusalError
from core.sentences import fill

MAX_NOTE_LENGTH = 500
_GONE = gettext_noop("One of these listings is no longer public.")


def confirm_match(pair: Pair, seen: str, user: User) -> None:
    """Put the two on one page. `seen` is their fingerprint when the operator looked at them."""
    with catalog_write():
        profiles = load_profiles(pair)
        if len(profiles) < 2:
            raise RefusalError(gettext(_GONE))
        if seen != fingerprint(*profiles.values()):
            raise RefusalError(
                gettext("A seller has changed one of these listings. Look at it again.")
            )
        between = matches_between(*map(_page_mates, pair))
        between.filter(state__in=(Match.State.DOUBTFUL, Match.State.REJECTED)).delete()
        _decide([pair], Match.State.CONFIRMED, user, seen)
        _refresh(settle(pair))


def reject_match(pair: Pair, user: User) -> None:
    """Keep two listings, which are on different pages, apart for good."""
    with catalog_write():
        ones, others = map(_page_mates, pair)
        if not ones or not others:
            raise RefusalError(gettext(_GONE))
        if ones == others:
            raise RefusalError(
                gettext("These two share a page by now. Undo that among the merges.")
            )
        matches_between(ones, others).filter(state=Match.State.DOUBTFUL).delete()
        _decide([pair], Match.State.REJECTED, user)
        # Its second best may be the right one.
        mark_pending(Listing.objects.get(id=max(pair)).shop_id, [max(pair)])


def undo_merge(listing_id: int, user: User) -> None:
    """Take the listing off its page, and keep it from all that stay there."""
    with catalog_write():
        mates = _page_mates(listing_id)
        if len(mates) < 2:
            raise RefusalError(gettext("This listing no longer shares a page."))
        leaving = _with_followers(listing_id, mates)
        _decide(product(leaving, mates - leaving), Match.State.REJECTED, user)
        _refresh(settle(mates, newcomers=leaving))
        alone = [id_ for id_ in mates - leaving if len(mates - leaving) == 1]
        _open_reports([*leaving, *alone]).update(
            outcome=gettext_noop("The operator has parted the listings.")
        )


def word_page_from(listing_id: int) -> None:
    with catalog_write():
        page = Listing.objects.public().filter(id=listing_id).values_list("product", flat=True)
        if not page:
            raise RefusalError(gettext("This listing is no longer public."))
        adopt_wording(page[0], listing_id)
        _refresh({page[0]})


def report_match(listing: Listing, note: str, user: User) -> None:
    """Tell the operator. Nothing moves until they decide, so a report cannot harm a rival."""
    note = " ".join(note.replace("\0", " ").split())
    if not 0 < len(note) <= MAX_NOTE_LENGTH:
        raise RefusalError(
            fill(gettext("Say what differs, in up to %(most)s characters."), most=MAX_NOTE_LENGTH)
        )
    with catalog_write():
        if len(_page_mates(listing.id)) < 2:
            raise RefusalError(
                gettext("This product does not share its page with another listing.")
            )
        if _open_reports([listing.id]).exists():
            raise RefusalError(
                gettext("You have reported this match already. The operator will decide.")
            )
        MatchReport.objects.create(listing=listing, user=user, note=note, time=timezone.now())


def close_report(report_id: int) -> None:
    reports = MatchReport.objects.filter(id=report_id, outcome="")
    reports.update(
        outcome=gettext_noop("The operator has checked the page, and your listing stays on it.")
    )


def _open_reports(listing_ids: Collection[int]) -> QuerySet[MatchReport]:
    return MatchReport.objects.filter(listing__in=listing_ids, outcome="")


def _page_mates(listing_id: int) -> set[int]:
    """The listings of its page, itself among them."""
    page = Listing.objects.filter(id=listing_id).values("product")
    return set(Listing.objects.filter(product__in=page).values_list("id", flat=True))


def _with_followers(listing_id: int, mates: Collection[int]) -> set[int]:
    """One that came by its text takes along those that came with it, by barcode or confirmed."""
    merges = list(Merge.objects.filter(listing__in=mates))
    by_text = {each.listing_id for each in merges if each.basis in (Basis.CODE, Basis.TEXT)}
    leaving = [listing_id]
    for id_ in leaving if listing_id in by_text else ():
        leaving += {each.listing_id for each in merges if each.partner_id == id_} - by_text
    return set(leaving)


def _decide(pairs: Iterable[Pair], state: Match.State, user: User, seen: str = "") -> None:
    now = timezone.now()
    insert_rows(
        Match,
        (
            *("older", "newer", "state", "fingerprint", "decided_by", "time"),
            *("basis", "confidence", "doubt"),
        ),
        ((*pair_of(*pair), state, seen, user.id, now, Basis.CONFIRMED, 0, "") for pair in pairs),
        unique=("older", "newer"),
        replace=True,
    )


def _refresh(product_ids: set[int]) -> None:
    refresh_cards(product_ids, reworded=product_ids)
