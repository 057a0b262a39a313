from urllib.parse import urlsplit


def shown_address(url: str) -> str:
    """The address without its user and password, fit for a page or a message."""
    try:
        return without_login(url)
    except ValueError:
        return url.rpartition("@")[2]


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
