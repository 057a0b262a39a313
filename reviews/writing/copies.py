"""Holds reviews that copy earlier ones. A check reads at most one stored review for each band."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Min

from core.bulk import among, batches, insert_rows, update_rows
from reviews.models import Review
from reviews.models.moderation import Band
from reviews.writing.likeness import bands, is_copy, plain

_VALUES_PER_QUERY = 5000


class Candidate(NamedTuple):
    """A stored review whose words are new."""

    id: int
    user_id: int | None
    is_published: bool
    words: str
    former_words: str = ""
    may_repeat_itself: bool = False  # its writer's own published words


def words_of(title: str, text: str) -> str:
    """The longer of the two, so that a new title on a copied text changes nothing."""
    return plain(max(text, title, key=len))


def hold_copies(candidates: Sequence[Candidate]) -> int:
    """Gives how many were held. Call inside `catalog_write`, and refresh the totals afterwards."""
    reworded = [each for each in candidates if each.former_words]
    for each in reworded:
        _drop_bands(each.id, each.former_words)
    banded = [(each, bands(each.words)) for each in candidates]
    owners = _owners({band for _, its_bands in banded for band in its_bands})
    new_bands, copies, held = [], [], []
    for review, its_bands in banded:
        originals = _originals(review, {owners[band] for band in its_bands if band in owners})
        forbidden = [each for each in originals if not _is_own(review, each)]
        if originals:
            copies.append(((forbidden or originals)[0].id, review.id))
        if forbidden and review.is_published:
            held.append((Review.Status.HELD, Review.Doubt.COPY, review.id))
            review = review._replace(is_published=False)
        for band in its_bands:
            if owners.setdefault(band, review) is review:
                new_bands.append((band, review.id))
    insert_rows(Band, ("id", "review"), sorted(new_bands), unique=("id",), replace=True)
    update_rows(Review, ("copy_of",), copies)
    update_rows(Review, ("status", "doubt"), held)
    _pass_on([each.id for each in reworded])
    return len(held)


def forget_words(review: Review) -> None:
    """Call before deleting it."""
    _drop_bands(review.id, words_of(review.title, review.text))
    _pass_on([review.id])


def _originals(review: Candidate, others: Iterable[Candidate]) -> list[Candidate]:
    # A likeness from before an edit has been judged. Or mending a typo would make a review the
    # copy of its own copies.
    return sorted(
        each
        for each in others
        if each.id != review.id
        and is_copy(review.words, each.words)
        and not is_copy(review.former_words, each.words)
    )


def _is_own(review: Candidate, original: Candidate) -> bool:
    is_same_writer = review.user_id is not None and review.user_id == original.user_id
    return is_same_writer and review.may_repeat_itself and original.is_published


def _owners(wanted: Collection[int]) -> dict[int, Candidate]:
    owners: dict[int, Candidate] = {}
    for batch in batches(sorted(wanted), _VALUES_PER_QUERY):
        ids = dict(Band.objects.filter(id__in=among(batch)).values_list("id", "review"))
        rows = Review.objects.filter(id__in=among(set(ids.values())))
        stored = {
            id_: Candidate(id_, user_id, status == Review.Status.PUBLISHED, words_of(*wording))
            for id_, user_id, status, *wording in rows.values_list(
                "id", "user", "status", "title", "text"
            )
        }
        owners |= {band: stored[id_] for band, id_ in ids.items() if id_ in stored}
    return owners


def _drop_bands(review_id: int, words: str) -> None:
    Band.objects.filter(id__in=bands(words), review=review_id).delete()


def _pass_on(review_ids: Collection[int]) -> None:
    """Bands that these gave up go to their first copies, where the words live on."""
    if not review_ids:
        return
    copies = Review.objects.filter(copy_of__in=among(review_ids))
    heirs = Review.objects.filter(id__in=copies.values("copy_of").annotate(a=Min("id")).values("a"))
    rows = (
        (band, id_)
        for id_, *wording in heirs.values_list("id", "title", "text")
        for band in bands(words_of(*wording))
    )
    insert_rows(Band, ("id", "review"), rows, unique=("id",))
