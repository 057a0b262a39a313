"""What happens to the demo's reviews after they are written."""

import csv
import io
from datetime import timedelta
from random import Random

from django.utils import timezone

from accounts.models import User
from catalog.models import Offer
from marketplace.demo.trade.playing import People
from marketplace.demo.vocabulary import read_data
from reviews.importing import import_reviews
from reviews.models import Review
from reviews.models.moderation import Decision, Report
from reviews.writing.moderating import decide, held_reviews
from reviews.writing.reactions import mark_helpful, report_review
from reviews.writing.replies import reply_to

_LEFT_TO_CHECK = 8
_DISCUSSED_PRODUCTS = 6
_MARKED_REVIEWS = 20


def check_held_reviews(admin: User) -> None:
    """The phrase book is small, so thousands of its texts are held as copies."""
    held = held_reviews().order_by("-time").values_list("id", flat=True)
    decide(held[_LEFT_TO_CHECK:], Decision.Action.PUBLISH, admin)


def play_review_scenes(people: People) -> None:
    rng, book = Random(0), read_data("reviews.toml")["scenes"]
    written = Review.objects.published().exclude(text="").exclude(listing=None)
    best_known = written.order_by("-listing__product__rating_count", "-time")
    customers = list(User.objects.filter(email=None).order_by("id")[:200])
    for review in best_known[:_MARKED_REVIEWS]:
        for reader in rng.sample(customers, rng.randrange(4)):
            if reader.id != review.user_id:
                mark_helpful(reader, review, is_helpful=True)
    complaints = best_known.filter(rating__lte=2)
    for review, reply in zip(complaints, book["replies"], strict=False):
        reply_to(review, reply)
    disputed = complaints.filter(shop=people.owner_shop, reply="")[0]
    report_review(people.owner, disputed, Report.Reason.FAKE)
    _import_comments(people, book["comments"], book["sudden_complaints"])


def _import_comments(people: People, comments: list[str], complaints: list[str]) -> None:
    """Comments from elsewhere about the owner's best-known products, and one that has gone bad."""
    offers = Offer.objects.filter(shop=people.owner_shop).order_by("-listing__rating_sum", "id")
    by_listing = dict(offers.values_list("listing", "sku")[:100])
    failing, *skus = list(by_listing.values())[:_DISCUSSED_PRODUCTS]
    rows = [
        *((skus[at % len(skus)], "", text, "Demogram") for at, text in enumerate(comments)),
        *((failing, "1", text, "") for text in complaints),
    ]
    file, now = io.StringIO(), timezone.now()
    writer = csv.writer(file)
    writer.writerow(("shop", "time", "sku", "rating", "text", "source"))
    for at, row in enumerate(reversed(rows)):
        time = now - timedelta(hours=3 + 11 * at)
        writer.writerow((people.owner_shop.slug, time.isoformat(), *row))
    import_reviews(io.BytesIO(file.getvalue().encode()))
