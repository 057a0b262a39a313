"""A review written here is exported with its key as its id, so an import knows it again."""

import re
import secrets

_OWN_KEY = re.compile(r"here-[0-9a-f]{26}")


def new_key() -> str:
    return f"here-{secrets.token_hex(13)}"


def is_own_key(external_id: str) -> bool:
    return bool(_OWN_KEY.fullmatch(external_id))
