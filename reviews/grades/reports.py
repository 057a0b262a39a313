"""A shop's grade and what drives it, for its own team."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from reviews.grades.evidence import buyer_count
from reviews.grades.features import Feature
from reviews.grades.scale import FEWEST_BUYERS
from reviews.grades.wording import WORDS, feature_names, method_text, signed
from reviews.models.grades import Assessment, Grading
from shops.models import Shop

_SLIGHT = 0.005  # stars


@dataclass(frozen=True)
class Driver:
    feature: Feature
    own: float | None
    typical: float | None
    effect: float | None  # on the score, in stars; None if the live method does not read it

    @property
    def name(self) -> str:
        return str(WORDS[self.feature].name)

    @property
    def hint(self) -> str:
        return str(WORDS[self.feature].hint)

    @property
    def own_text(self) -> str:
        return self._shown(self.own)

    @property
    def typical_text(self) -> str:
        return self._shown(self.typical)

    @property
    def effect_text(self) -> str:
        if not self.effect or abs(self.effect) < _SLIGHT:
            return _("Makes no difference")
        words = _("Helps (%(stars)s)") if self.effect > 0 else _("Hurts (%(stars)s)")
        # Isolated, so that the sign stays with its number in any direction of writing.
        return words % {"stars": f"\u2066{signed(self.effect)} ★\u2069"}

    def _shown(self, value: float | None) -> str:
        return "–" if value is None else WORDS[self.feature].show(value)


@dataclass(frozen=True)
class Report:
    shop: Shop
    buyers: int
    grading: Grading | None = None
    grade: str = ""
    score: float | None = None
    figures: tuple[Driver, ...] = ()

    @property
    def is_public(self) -> bool:
        return bool(self.shop.grade)

    @property
    def buyers_lacking(self) -> int:
        return max(FEWEST_BUYERS - self.buyers, 0)

    @property
    def method_text(self) -> str:
        return method_text(self.grading.outcome) if self.grading else ""

    @property
    def basis(self) -> str:
        """What all shops are graded by, which tells nothing of this one."""
        return feature_names(self.grading.model["features"]) if self.grading else ""

    @property
    def drivers(self) -> list[Driver]:
        """The strongest first."""
        used = [each for each in self.figures if each.effect is not None]
        return sorted(used, key=lambda each: -abs(each.effect or 0))

    @property
    def others(self) -> list[Driver]:
        return [each for each in self.figures if each.effect is None]


def report_of(shop: Shop) -> Report:
    buyers = buyer_count(shop.id)
    found = Assessment.objects.filter(shop=shop).select_related("grading").first()
    if not found:
        return Report(shop, buyers)
    grading = found.grading
    is_graded = bool(buyers and found.grade)
    used = grading.model["features"] if is_graded else ()
    figures = tuple(
        Driver(each, own, grading.typical.get(each), effect if each in used else None)
        for each in Feature
        for own, effect in [found.figures.get(each, (None, 0))]
    )
    if not is_graded:
        return Report(shop, buyers, grading, figures=figures)
    return Report(shop, buyers, grading, found.grade, found.score, figures)
