"""Writing, editing and deleting one's own review."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from catalog.cards import catalog_write
from catalog.models import Listing, Product
from core.errors import RefusalError
from reviews.models import Review
from reviews.models.moderation import Withdrawal
from reviews.reading import wake_reader
from reviews.sentiment.stars import label_by_stars
from reviews.writing.bursts import hold_bursts
from reviews.writing.copies import Candidate, forget_words, hold_copies, words_of
from reviews.writing.counting import recount
from reviews.writing.keys import new_key
from reviews.writing.limits import count_deed
from reviews.writing.staff import NotAllowedError, has_a_stake
from reviews.writing.twins import settle_twins
from reviews.writing.verifying import delivered_listings, verify
from reviews.writing.wording import tidy
from shops.models import Shop

LONGEST_TITLE = 120
LONGEST_TEXT = 5000

Subject = Product | Shop


@dataclass(frozen=True)
class Opinion:
    rating: int
    title: str = ""
    text: str = ""


class Written(NamedTuple):
    review: Review
    is_new: bool


def own_review(user: User, subject: Subject) -> Review | None:
    """Of several, as a merge or an import can leave, the one that counts."""
    reviews = Review.objects.filter(_about(subject), user=user, source="")
    return reviews.order_by("-is_written_here", "status", "-id").first()


def check_writer(user: User, subject: Subject, review: Review | None) -> None:
    """Refuses unless they may write a review, or edit the one that they have."""
    shop_ids = [subject.id]
    if isinstance(subject, Product):
        shop_ids = list(subject.listings.values_list("shop", flat=True))
    if has_a_stake(user.id, shop_ids):
        raise NotAllowedError(
            _("People who work for a shop cannot review it, its rivals or their products.")
        )
    if review and review.status == Review.Status.REMOVED:
        raise RefusalError(_("Your review was removed by the store, so it cannot be changed."))


def write_review(user: User, subject: Subject, opinion: Opinion) -> Written:
    """Adds their review, or changes the one that they have."""
    if opinion.rating not in range(1, 6):
        raise RefusalError(_("Choose from 1 to 5 stars."))
    title = " ".join(tidy(opinion.title, LONGEST_TITLE).split())
    opinion = Opinion(opinion.rating, title, tidy(opinion.text, LONGEST_TEXT))
    # Under the catalog's lock, neither a second request nor a merge can come in between.
    with catalog_write():
        stored = own_review(user, subject)
        check_writer(user, subject, stored)
        if stored and (stored.rating, stored.title, stored.text) == tuple(vars(opinion).values()):
            return Written(stored, is_new=False)
        count_deed(user, "write")
        review = _reopened(stored) if stored else _begun(user, subject)
        _say(review, opinion)
        if not stored:
            hold_bursts(review)
        recount([review])
        wake_reader()
        review.refresh_from_db()
    return Written(review, is_new=not stored)


def delete_review(user: User, review_id: int) -> None:
    with catalog_write():
        if not (review := Review.objects.filter(id=review_id, user=user).first()):
            return
        is_doubted = review.status in (Review.Status.HELD, Review.Status.REMOVED)
        _withdraw(review, is_doubted or review.reports.filter(is_open=True).exists())
        forget_words(review)
        review.delete()
        recount([review])
        settle_twins(Q(user=user))


def _about(subject: Subject) -> Q:
    if isinstance(subject, Product):
        return Q(listing__product=subject)
    return Q(shop=subject, listing=None)


def _begun(user: User, subject: Subject) -> Review:
    review = Review(user=user, time=timezone.now(), is_written_here=True)
    review.key = review.external_id = new_key()
    if isinstance(subject, Product):
        review.listing = _listing_for(user, subject)
        review.shop_id = review.listing.shop_id
    else:
        review.shop = subject
    doubted = Withdrawal.objects.filter(_about(subject), user=user, holds_the_next=True)
    if doubted.update(holds_the_next=False):
        review.status, review.doubt = Review.Status.HELD, Review.Doubt.REWRITTEN
    return review


def _listing_for(user: User, product: Product) -> Listing:
    """The one last delivered to them, or else the page's first."""
    listings = {each.id: each for each in product.listings.public().only("shop", "product")}
    if not listings:
        raise RefusalError(_("This product's page has just changed. Please try again."))
    delivered = delivered_listings(user.id).filter(offer__listing__in=listings).last()
    return listings[delivered or next(iter(listings))]


def _reopened(review: Review) -> Review:
    review.edited = timezone.now()
    if not review.is_written_here:  # from now on it is its writer's, and no longer the file's
        _withdraw(review, holds_the_next=False)
        review.key = review.external_id = new_key()
        review.is_written_here = True
    review.reports.filter(is_open=False).delete()  # its new words can be reported again
    return review


def _say(review: Review, opinion: Opinion) -> None:
    former_words = words_of(review.title, review.text)
    review.rating, review.title, review.text = opinion.rating, opinion.title, opinion.text
    review.sentiment, review.polarity = label_by_stars(opinion.rating)
    review.is_read = False
    review.save()
    review.mentions.all().delete()  # they quote the old words
    if verify(Review.objects.filter(id=review.id)):
        review.is_verified = True
    if (words := words_of(review.title, review.text)) != former_words:
        is_published = review.status == Review.Status.PUBLISHED
        facts = (review.id, review.user_id, is_published, words, former_words)
        hold_copies([Candidate(*facts, may_repeat_itself=review.is_verified)])


def _withdraw(review: Review, holds_the_next: bool) -> None:
    about = {name: getattr(review, name) for name in ("key", "user_id", "shop_id", "listing_id")}
    Withdrawal.objects.create(**about, holds_the_next=holds_the_next)
