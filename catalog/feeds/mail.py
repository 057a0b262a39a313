"""What a shop's owners are told of a feed."""

from django.utils.translation import gettext, ngettext

from catalog.models import Feed, Upload
from core.locales import in_store_language
from core.sentences import fill
from shops.mail import tell_owners


def tell_of_waiting(feed: Feed, upload: Upload, days_to_pause: int) -> None:
    with in_store_language():
        advice = gettext("Confirm it if that is meant.")
        _tell(
            feed,
            upload,
            gettext("A feed of %(shop)s waits for you"),
            gettext("The feed %(feed)s waits for you."),
            feed.error,
            f"{advice} {_pause_after(days_to_pause)}",
        )


def tell_of_failing(feed: Feed, upload: Upload, days_to_pause: int) -> None:
    with in_store_language():
        _tell(
            feed,
            upload,
            gettext("A feed of %(shop)s keeps failing"),
            gettext("The feed %(feed)s keeps failing."),
            feed.error,
            _pause_after(days_to_pause),
        )


def tell_of_pause(feed: Feed, upload: Upload) -> None:
    with in_store_language():
        _tell(
            feed,
            upload,
            gettext("A feed of %(shop)s is paused"),
            gettext("The feed %(feed)s is paused."),
            feed.error,
            gettext("Its offers are hidden until it works."),
        )


def tell_of_recovery(feed: Feed, upload: Upload) -> None:
    with in_store_language():
        _tell(
            feed,
            upload,
            gettext("A feed of %(shop)s works again"),
            gettext("The feed %(feed)s works again."),
            gettext("Its offers are up to date."),
        )


def _pause_after(days: int) -> str:
    warning = ngettext(
        "Its offers are paused after %(count)s day of failures.",
        "Its offers are paused after %(count)s days of failures.",
        days,
    )
    return fill(warning, count=days)


def _tell(feed: Feed, upload: Upload, subject: str, opening: str, *details: str) -> None:
    paragraphs = [fill(opening, feed=upload.name), *details, gettext("See Feeds, under Sell.")]
    tell_owners(feed.shop, fill(subject, shop=feed.shop.name), "\n\n".join(paragraphs))
