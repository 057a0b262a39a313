from django.utils.http import url_has_allowed_host_and_scheme

LONGEST_ADDRESS = 2000


def way_back(asked: str, otherwise: str) -> str:
    """Where a form leads afterwards: only ever a path in this store."""
    is_path = asked.startswith("/") and asked.isprintable() and len(asked) <= LONGEST_ADDRESS
    return asked if is_path and url_has_allowed_host_and_scheme(asked, None) else otherwise
