import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "marketplace.settings")
application = get_wsgi_application()

from activity.browsing import event_buffer  # noqa: E402  (it needs Django set up)

event_buffer.start_writing()
