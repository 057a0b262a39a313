"""What follows a write that changed images: local ones load now, web addresses in a job."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop, ngettext

from catalog.cards import BATCH, catalog_write
from catalog.models import Listing, Offer
from catalog.pictures.attaching import attach_pictures, due_listings
from catalog.pictures.background import queue_fetching
from catalog.pictures.problems import shown_problem
from catalog.pictures.sources import Outcome, is_web_address, recall, remember
from catalog.pictures.storing import MAX_BYTES, own_name, store_picture
from core.bulk import in_turns, paged
from core.errors import RefusalError
from core.sentences import fill, in_english
from shops.models import Shop

_SCANNED_AT_ONCE = 5000
# So few are a hand edit, whose known pictures should be reordered or removed at once.
_FEW = 20


def load_pictures(
    shop: Shop, *, folder: Path | None = None, listing_ids: Collection[int] | None = None
) -> list[str]:
    """Call outside any transaction. Gives notes for the report.

    Only with a `folder` may images name local files, and then only those inside it.
    """
    if folder:
        _try_paths_again(shop)
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for batch in in_turns(_needing_no_network(shop, listing_ids), BATCH):
        if folder:
            _read_files(batch, folder.resolve())
        for image, problem in attach_pictures(batch):
            if not is_web_address(image):
                counts[problem] += 1
                examples.setdefault(problem, image[:100])
    queue_fetching(shop)
    return [_note(examples[problem], count - 1, problem) for problem, count in counts.items()]


def _note(image: str, more: int, problem: str) -> str:
    note = gettext("Pictures not loaded: %(image)s. %(problem)s")
    if more:
        note = ngettext(
            "Pictures not loaded: %(image)s and %(more)s more. %(problem)s",
            "Pictures not loaded: %(image)s and %(more)s more. %(problem)s",
            more,
        )
    return fill(note, image=image, more=more, problem=shown_problem(problem))


def _needing_no_network(shop: Shop, listing_ids: Collection[int] | None) -> Iterator[int]:
    """The due listings, but for those that only wait for web addresses."""
    if listing_ids is not None and len(listing_ids) <= _FEW:
        yield from shop.listings.filter(id__in=listing_ids).values_list("id", flat=True)
        return
    wanted = None if listing_ids is None else set(listing_ids)
    due = Listing.objects.filter(shop=shop, pictures_due__isnull=False)
    if wanted:
        due = due.filter(id__range=(min(wanted), max(wanted)))
    for rows in paged(due.values_list("id", "images"), _SCANNED_AT_ONCE):
        scanned = due.filter(id__range=(rows[0][0], rows[-1][0]))
        by_offer = set(
            Offer.objects.filter(listing__in=scanned)
            .exclude(image="", picture="")
            .exclude(_web_address("image"))
            .values_list("listing", flat=True)
        )
        for id_, images in rows:
            is_local = id_ in by_offer or not images or not all(map(is_web_address, images))
            if is_local and (wanted is None or id_ in wanted):
                yield id_


def _web_address(field: str) -> Q:
    return Q(**{f"{field}__startswith": "https://"}) | Q(**{f"{field}__startswith": "http://"})


def _try_paths_again(shop: Shop) -> None:
    """The files that were missing last time may lie in this folder."""
    failed = shop.picture_failures.exclude(_web_address("image")).values_list("listing", flat=True)
    for batch in in_turns(set(failed), BATCH):
        with catalog_write():
            Listing.objects.filter(id__in=batch).update(pictures_due=timezone.now())


def _read_files(listing_ids: Collection[int], folder: Path) -> None:
    paths = {
        key: image
        for listing in due_listings(listing_ids)
        for image, key in listing.source_keys().items()
        if not is_web_address(image) and not own_name(image)
    }
    loaded_before = {key for key, outcome in recall(paths).items() if outcome.name}
    with in_english():
        outcomes = {key: _read_file(folder, path) for key, path in paths.items()}
    remember({key: each for key, each in outcomes.items() if each.name or key not in loaded_before})


def _read_file(folder: Path, image: str) -> Outcome:
    try:
        path = (folder / image).resolve()
        if not path.is_relative_to(folder) or not path.is_file():
            return Outcome.failure(gettext_noop("No such file lies in the catalog's folder."))
        with path.open("rb") as file:
            return Outcome(store_picture(file.read(MAX_BYTES + 1)))
    except RefusalError as refusal:
        return Outcome.failure(str(refusal))
    except (OSError, ValueError, RuntimeError):  # also a null byte, or a loop of links
        return Outcome.failure(gettext_noop("The file cannot be read."))
