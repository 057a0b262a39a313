from django.conf import settings
from django.http import HttpRequest


def origin_of(request: HttpRequest) -> str:
    """What makes a path an absolute address: https://shop.example.

    A public host is behind an HTTPS proxy, though the proxy reaches us by plain HTTP.
    """
    host = request.get_host()
    is_public = f"https://{host}" in settings.CSRF_TRUSTED_ORIGINS
    return f"{'https' if is_public else request.scheme}://{host}"
