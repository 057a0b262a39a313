"""One spelling for each attribute value, and whether two shops' variants are the same."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache

# Each unit's symbol, and its other spellings in lower case.
_SPELLINGS = {
    "KB": "kilobyte kilobytes кб",
    "MB": "megabyte megabytes мб",
    "GB": "gigabyte gigabytes go гб",
    "TB": "terabyte terabytes тб",
    "mg": "milligram milligrams мг",
    "g": "gram grams gramm gramme grammes г",
    "kg": "kgs kilo kilos kilogram kilograms кг",
    "ml": "millilitre millilitres milliliter milliliters мл",
    "cl": "",
    "dl": "",
    "L": "ltr litre litres liter liters л",
    "mm": "millimetre millimetres millimeter millimeters мм",
    "cm": "cms centimetre centimetres centimeter centimeters см",
    "m": "metre metres meter meters м",
    "inch": "in inches zoll \" ” ″ ''",
    "ft": "foot feet",
    "oz": "ounce ounces",
    "fl oz": "fluidounce fluidounces",
    "lb": "lbs",
    "Hz": "hertz гц",
    "kHz": "кгц",
    "MHz": "мгц",
    "GHz": "ггц",
    "W": "watt watts вт",
    "kW": "kilowatt kilowatts квт",
    "V": "volt volts",
    "mAh": "мач",
    "Wh": "",
    "kWh": "",
    "MP": "megapixel megapixels",
    "dpi": "",
    "rpm": "",
}
_SYMBOLS = {
    spelling: symbol
    for symbol, others in _SPELLINGS.items()
    for spelling in (symbol.lower().replace(" ", ""), *others.split())
}
# Units that convert exactly: each one's smallest relative, and how many of those it holds.
_SMALLEST = {
    "g": ("mg", 10**3),
    "kg": ("mg", 10**6),
    "cl": ("ml", 10),
    "dl": ("ml", 100),
    "L": ("ml", 10**3),
    "kHz": ("Hz", 10**3),
    "MHz": ("Hz", 10**6),
    "GHz": ("Hz", 10**9),
    "kW": ("W", 10**3),
}
# The next unit up, and the amount from which people use it: a kettle has 2200 W.
_LARGER = {
    "mg": ("g", 1000),
    "g": ("kg", 1000),
    "ml": ("L", 1000),
    "Hz": ("kHz", 1000),
    "kHz": ("MHz", 1000),
    "MHz": ("GHz", 1000),
    "W": ("kW", 10_000),
}
_LARGER_BYTES = {"KB": "MB", "MB": "GB", "GB": "TB"}
# Lengths keep their unit, since a 200 mm lens is never called 20 cm. They only compare as equal.
_MILLIMETRES = {"cm": 10, "m": 1000}
_NEVER_FRACTIONAL = ("mAh", "rpm", "dpi")

_LONGEST_MEASURE = 28
_MEASURE = re.compile(r"((?:0|[1-9][0-9]{0,8})?(?:[.,][0-9]{1,6})?)[\s-]?([^\d\s.,][^\d]*)")
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NO_MEASURE = re.compile(
    r"""
      .*[KMGT]b                  # bits
    | .*\dG | \d\ G | (?:[2-6]|2[.,]4|5[.,]8)g  # networks, gauges, and gigabytes cut short
    | .*\d\W?M | (?:3|6|9|12|18|24)m  # 3M, shoe widths, and babies' months
    | (?:[6-9]|\d{2,})[Ll]       # long sizes, and steels such as 316L
    """,
    re.VERBOSE,
)


def tidy_value(value: str) -> str:
    """A measure in its one spelling: "8192MB" gives "8 GB". Any other text is left as it is."""
    if len(value) > _LONGEST_MEASURE or value[:1] not in "0123456789.,":
        return value
    return _tidy_measure(value)


def unit_symbol(spelling: str) -> str | None:
    return _SYMBOLS.get(spelling)


def usual_measure(amount: Decimal, symbol: str) -> tuple[str, str]:
    """The digits and the symbol that `tidy_value` would write."""
    amount, symbol = _in_usual_unit(amount, symbol)
    return _digits(amount), symbol


@lru_cache(maxsize=8192)
def _tidy_measure(value: str) -> str:
    measure = _measure(value)
    return _written(*_in_usual_unit(*measure)) if measure else value


def _measure(value: str) -> tuple[Decimal, str] | None:
    parts = _MEASURE.fullmatch(value)
    if not parts or not parts[1] or _NO_MEASURE.fullmatch(value):
        return None
    digits, unit = parts[1], _SYMBOLS.get(re.sub(r"[\s.]", "", parts[2].lower()))
    if not unit:
        return None
    if _THOUSANDS_OR_FRACTION.fullmatch(digits):
        return (Decimal(re.sub("[.,]", "", digits)), unit) if unit in _NEVER_FRACTIONAL else None
    return Decimal(digits.replace(",", ".")), unit


def _in_usual_unit(amount: Decimal, unit: str) -> tuple[Decimal, str]:
    if not amount:
        return amount, unit
    # Sellers count bytes in thousands or in 1024s, and mean the same by both.
    while unit in _LARGER_BYTES and amount >= 1000:
        step = next((each for each in (1000, 1024) if 2 * amount % each == 0), None)
        if not step:
            break
        amount, unit = amount / step, _LARGER_BYTES[unit]
    unit, factor = _SMALLEST.get(unit, (unit, 1))
    amount *= factor
    # 1234 g stays so, because 1.234 kg could be misread.
    while unit in _LARGER and amount >= _LARGER[unit][1]:
        if _THOUSANDS_OR_FRACTION.fullmatch(_digits(amount / 1000)):
            break
        amount, unit = amount / 1000, _LARGER[unit][0]
    return amount, unit


def _digits(amount: Decimal) -> str:
    return f"{amount.normalize():f}"


def _written(amount: Decimal, unit: str) -> str:
    digits = _digits(amount)
    # A fourth decimal shows that the point marks no thousands.
    return f"{digits}{'0' * bool(_THOUSANDS_OR_FRACTION.fullmatch(digits))} {unit}"


def _by_spelling(words: Mapping[str, str]) -> dict[str, str]:
    return {other: word for word, others in words.items() for other in others.split()}


_OPTION_NAMES = _by_spelling(
    {
        "color": "colour colors colours farbe couleur colore cor kleur färg farge farve väri цвет",
        "size": "sizes grösse groesse taille talla taglia tamanho maat storlek koko размер",
        "material": "matière materiale materiaal материал",
        "capacity": "kapazität capacité",
        "flavor": "flavour",
    }
)
# Between one product's offers, these can only mean the same. Across the store they need not.
_LIKE_OPTIONS = {"storage": "capacity", "storagecapacity": "capacity"}
_OPTION_WORDS = _by_spelling(
    {
        "gray": "grey grau gris grigio grijs grå harmaa серый",
        "black": "schwarz noir negro nero zwart svart musta черный чёрный",
        "white": "weiss blanc blanco bianco wit vit hvit valkoinen белый",
        "red": "rot rouge rojo rosso rood röd rød punainen красный",
        "blue": "blau bleu azul blu blauw blå sininen синий",
        "green": "grün vert verde groen grön grønn vihreä зеленый зелёный",
        "yellow": "gelb jaune amarillo giallo geel gul keltainen желтый жёлтый",
        "multicolor": "multicolour multicolored multicoloured",
        "aluminum": "aluminium",
    }
)
_SIZES = _by_spelling(
    {
        "xxs": "2xs xxsmall 2xsmall",
        "xs": "xsmall extrasmall",
        "s": "small",
        "m": "medium med",
        "l": "large",
        "xl": "xlarge extralarge",
        "xxl": "2xl xxlarge 2xlarge",
        "xxxl": "3xl xxxlarge 3xlarge",
        "onesize": "os onesizefitsall",
    }
)
_NO_OPTIONS: frozenset[tuple[str, str]] = frozenset()
# Not between digits, where a gap tells 3-6 from 36.
_GAP = re.compile(r"(?<!\d)[\s_-]+(?!\d)|(?<=[^\W\d])\s+|\s+(?=[^\W\d])")


def size_order(size: str) -> tuple[int, list[float]]:
    """XS before S, and after those, US 9 before US 10."""
    ladder, plain = list(dict.fromkeys(_SIZES.values())), plain_option("", size)[1]
    numbers = [float(each) for each in re.findall(r"\d+(?:\.\d+)?", size)]
    return ladder.index(plain) if plain in ladder else len(ladder), numbers


def likeness(options: Mapping[str, str]) -> frozenset[tuple[str, str]]:
    """Equal for two offers whose options say the same, so that their prices can be compared."""
    if not options:
        return _NO_OPTIONS
    plain = (plain_option(name, value) for name, value in options.items() if value)
    return frozenset((_LIKE_OPTIONS.get(name, name), value) for name, value in plain)


@lru_cache(maxsize=8192)
def plain_option(name: str, value: str) -> tuple[str, str]:
    """Without what shops merely spell differently: ("Colour", "Grey") gives ("color", "gray")."""
    name, value = _GAP.sub("", name.casefold()), tidy_value(value.strip())
    if (measure := _measure(value)) and measure[1] in _MILLIMETRES:
        value = _written(measure[0] * _MILLIMETRES[measure[1]], "mm")
    words = re.sub(r"[^\W\d]+", lambda word: _OPTION_WORDS.get(word[0], word[0]), value.casefold())
    plain = _GAP.sub("", re.sub(r"(?<=\d),(?=\d\d?$)", ".", words))
    return _OPTION_NAMES.get(name, name), _SIZES.get(plain, plain)
