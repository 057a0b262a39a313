"""The weights in force: the best that the live model found within the operator's bounds."""

from functools import lru_cache

from django.utils.translation import gettext as _

from core.errors import RefusalError
from core.locales import percent
from core.models import Store
from core.store import current_store
from recommend.weights.bounds import Bounds, Span
from recommend.weights.evidence import NO_EVIDENCE, Choice, Evidence
from recommend.weights.formula import Parts
from runs.live import LiveModel
from runs.registry import Fitted


def stored_evidence(fitted: Fitted) -> Evidence:
    if "weights_cases" not in fitted.facts:
        return NO_EVIDENCE
    arrays = fitted.arrays
    return Evidence(
        fitted.facts["weights_cases"], arrays["weights_levels"], arrays["weights_ahead"]
    )


_live_evidence = LiveModel("recommend", stored_evidence)


def suggestion_weights() -> Parts:
    return current_choice().weights


def current_choice() -> Choice:
    return _choice(current_evidence(), current_bounds())


def current_evidence() -> Evidence:
    return _live_evidence.get() or NO_EVIDENCE


def current_bounds() -> Bounds:
    """They are on the store's own row, which every process reads each second anyway."""
    stored = current_store.get().weight_bounds
    return Bounds(**{name: Span(*span) for name, span in stored.items()})


def set_bounds(bounds: Bounds) -> None:
    if any(span.least > span.most for span in bounds):
        raise RefusalError(_("A weight's lowest value cannot be above its highest."))
    least, most = (sum(ends) for ends in zip(*bounds, strict=True))
    if least > 100:
        text = _("The three weights must make %(whole)s, but the lowest values add up to %(sum)s.")
        raise RefusalError(text % {"whole": percent(1), "sum": percent(least / 100)})
    if most < 100:
        text = _("The three weights must make %(whole)s, but the highest add up to only %(sum)s.")
        raise RefusalError(text % {"whole": percent(1), "sum": percent(most / 100)})
    Store.objects.filter(id=current_store.get().id).update(weight_bounds=bounds._asdict())
    current_store.forget()


@lru_cache(maxsize=1)
def _choice(evidence: Evidence, bounds: Bounds) -> Choice:
    return evidence.best_within(bounds)
