"""A stored reason for doubt, in the reader's language."""

from django.utils.translation import gettext, pgettext_lazy

from catalog.matching.comparing import reasons
from core.sentences import recognise, retold

DIMENSIONS = {
    "capacity": pgettext_lazy("listings differ in", "capacity"),
    "charge": pgettext_lazy("listings differ in", "charge"),
    "colour": pgettext_lazy("listings differ in", "colour"),
    "count": pgettext_lazy("listings differ in", "count"),
    "dose": pgettext_lazy("listings differ in", "dose"),
    "duration": pgettext_lazy("listings differ in", "duration"),
    "flavour": pgettext_lazy("listings differ in", "flavour"),
    "frequency": pgettext_lazy("listings differ in", "frequency"),
    "gain": pgettext_lazy("listings differ in", "gain"),
    "length": pgettext_lazy("listings differ in", "length"),
    "memory": pgettext_lazy("listings differ in", "memory"),
    "number of bays": pgettext_lazy("listings differ in", "number of bays"),
    "number of cups": pgettext_lazy("listings differ in", "number of cups"),
    "number of keys": pgettext_lazy("listings differ in", "number of keys"),
    "number of plies": pgettext_lazy("listings differ in", "number of plies"),
    "number of tabs": pgettext_lazy("listings differ in", "number of tabs"),
    "pack count": pgettext_lazy("listings differ in", "pack count"),
    "power": pgettext_lazy("listings differ in", "power"),
    "processor": pgettext_lazy("listings differ in", "processor"),
    "rating": pgettext_lazy("listings differ in", "rating"),
    "resolution": pgettext_lazy("listings differ in", "resolution"),
    "side": pgettext_lazy("listings differ in", "side"),
    "size": pgettext_lazy("listings differ in", "size"),
    "size number": pgettext_lazy("listings differ in", "size number"),
    "size or weight": pgettext_lazy("listings differ in", "size or weight"),
    "vintage": pgettext_lazy("listings differ in", "vintage"),
    "voltage": pgettext_lazy("listings differ in", "voltage"),
    "wearer": pgettext_lazy("listings differ in", "wearer"),
    "year": pgettext_lazy("listings differ in", "year"),
}


def explained(doubt: str) -> str:
    if among := recognise(doubt, [reasons.AMONG_OTHERS]):
        return gettext(reasons.AMONG_OTHERS) % {"reason": explained(among[1]["reason"])}
    if found := recognise(doubt, (reasons.DIMENSION_DIFFERS, reasons.DIMENSION_UNSTATED)):
        pattern, values = found
        if dimension := DIMENSIONS.get(values["dimension"]):
            return gettext(pattern) % {"dimension": dimension}
    return retold(doubt, (reasons.ONLY_ONE_SAYS, reasons.DETAIL_DIFFERS))
