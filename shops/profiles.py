"""What a shop says about itself."""

from dataclasses import asdict, dataclass

from shops.changes import announce_change
from shops.models import Shop
from shops.registration import check_name


@dataclass(frozen=True)
class Profile:
    name: str
    description: str = ""
    email: str = ""
    phone: str = ""
    legal_name: str = ""
    address: str = ""
    tax_number: str = ""
    return_days: int | None = None
    return_policy: str = ""


def save_profile(shop: Shop, profile: Profile) -> None:
    """A new name leaves the slug alone, as links and files name the shop by it."""
    is_renamed = profile.name != shop.name
    if is_renamed:
        check_name(profile.name, shop)
    Shop.objects.filter(id=shop.id).update(**asdict(profile))
    shop.refresh_from_db()
    if is_renamed:
        announce_change(shop)


def set_logo(shop: Shop, picture: str) -> None:
    shop.logo = picture
    shop.save(update_fields=["logo"])
