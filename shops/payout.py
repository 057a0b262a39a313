"""Where a shop's money goes."""

import re

from django.db import transaction
from django.utils import timezone
from stdnum import iban
from stdnum.exceptions import ValidationError

from accounts.models import User
from core.errors import RefusalError
from shops.mail import tell_owners
from shops.models import PayoutAccount, Shop

_LIKE_AN_IBAN = re.compile(r"[A-Z]{2}\d{2}[A-Z\d]{8,}")


def set_payout_account(shop: Shop, *, by: User, holder: str, number: str, bank: str) -> None:
    details = {"holder": holder, "number": _checked(number, bank), "bank": bank}
    with transaction.atomic():
        if PayoutAccount.objects.filter(shop=shop, **details).exists():
            return
        account, _ = PayoutAccount.objects.update_or_create(
            shop=shop, defaults={**details, "changed": timezone.now(), "changed_by": by}
        )
        tell_owners(
            shop,
            f"The payout details of {shop.name} were changed",
            f"{by} set them to the account {account.masked_number}, held by {holder}.\n\n"
            "If you did not expect this, correct them under Settings, change your password, "
            "and tell the store's operator.",
        )


def _checked(number: str, bank: str) -> str:
    compact = iban.compact(number).removeprefix("IBAN").lstrip(":")
    if not _LIKE_AN_IBAN.fullmatch(compact):
        if not bank:
            raise RefusalError("This is not an IBAN, so name the bank and its code as well.")
        return number
    try:
        return str(iban.format(iban.validate(compact)))
    except ValidationError:
        raise RefusalError("This IBAN is not valid. Look for a mistyped character.") from None
