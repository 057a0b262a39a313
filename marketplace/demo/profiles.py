"""Gives the demo's shops invented profiles, logos and delivery rules."""

import io
from decimal import Decimal

from django.conf import settings
from PIL import Image, ImageDraw

from catalog.pictures.storing import store_picture
from core.money import store_currency
from marketplace.demo import vocabulary
from shops.delivery.rules import save_rule
from shops.models import DeliveryRule, Shop
from shops.profiles import Profile, save_profile, set_logo
from shops.registration import find_shop

_LOGO_SIZE = 240
_FOREIGN_COUNTRIES = ("AU", "NZ", "SG")


def furnish_shops() -> None:
    for number, source in enumerate(vocabulary.load_shops(), 1):
        shop, street = find_shop(source.slug), f"{number * 7} Invented Street"
        profile = Profile(
            name=source.name,
            description=source.description,
            email=f"hello@{source.slug}.example",
            phone=f"+1 202 555 01{number:02}",  # kept for fiction
            legal_name=f"{source.name} LLC (synthetic)",
            address=f"{street}\nExampleton",
            tax_number=f"SYNTHETIC-{number:04}",
            return_days=source.return_days,
            return_policy="Synthetic policy: send it back unused, in its box, for a refund.",
        )
        save_profile(shop, profile)
        set_logo(shop, store_picture(_monogram(source.name, hue=number * 43)))
        for rule in _rules(shop, source, street):
            save_rule(rule)


def _rules(shop: Shop, source: vocabulary.Shop, street: str) -> list[DeliveryRule]:
    postage, free_from = (
        store_currency().to_minor(Decimal(each) / 100)
        for each in (source.postage, source.free_from)
    )
    abroad = [code for code in _FOREIGN_COUNTRIES if code != settings.COUNTRY]
    own_countries = abroad if source.is_abroad else [settings.COUNTRY]
    slowness = 3 if source.service < 0 else 0
    rules = [
        DeliveryRule(
            name="Standard",
            per_order=postage,
            free_from=free_from,
            per_bulky_item=3 * postage,
            min_days=2 + slowness,
            max_days=4 + slowness,
        )
    ]
    if own_countries == ["US"]:
        rules.append(
            DeliveryRule(
                name="Standard",
                note="Alaska and Hawaii",
                postcodes=["967..968", "995..999"],
                per_order=2 * postage,
                per_item=postage // 2,
                takes_bulky=False,
                min_days=6,
                max_days=10,
            )
        )
    if source.service >= 0.5:
        rules += [
            DeliveryRule(
                name="Express", per_order=3 * postage, takes_bulky=False, min_days=1, max_days=1
            ),
            DeliveryRule(name="Collect", is_pickup=True, note=street, min_days=0, max_days=0),
            DeliveryRule(
                name="Overseas", countries=abroad, per_order=4 * postage, min_days=7, max_days=12
            ),
        ]
    for rule in rules:
        rule.shop, rule.countries = shop, rule.countries or own_countries
    return rules


def _monogram(name: str, hue: int) -> bytes:
    image = Image.new("RGB", (_LOGO_SIZE, _LOGO_SIZE), f"hsl({hue % 360}, 45%, 32%)")
    middle, letter = (_LOGO_SIZE / 2, _LOGO_SIZE / 2), name.removeprefix("The ")[0]
    ImageDraw.Draw(image).text(middle, letter, "white", anchor="mm", font_size=_LOGO_SIZE * 0.6)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
