from reviews.inbox.reading import READ_MESSAGES, queue_unread_messages
from reviews.inbox.watching import WATCH_REVIEWS, queue_watch
from runs.jobs import register_job
from runs.schedule import on_tick


def register() -> None:
    register_job(READ_MESSAGES)
    on_tick(queue_unread_messages)
    register_job(WATCH_REVIEWS)
    on_tick(queue_watch)
