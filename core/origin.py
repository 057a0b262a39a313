from django.conf import settings
from django.http import HttpRequest


def is_https(request: HttpRequest) -> bool:
    """A public host is behind an HTTPS proxy, though the proxy reaches us by plain HTTP."""
    return request.is_secure() or f"https://{request.get_host()}" in settings.CSRF_TRUSTED_ORIGINS


def origin_of(request: HttpRequest) -> str:
    """What makes a path an absolute address: https://shop.example."""
    return f"{'https' if is_https(request) else 'http'}://{request.get_host()}"
