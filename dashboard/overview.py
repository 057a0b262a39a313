"""How each model stands."""

from dataclasses import dataclass

from runs.models import ModelRun, ModelVersion
from runs.registry import ModelKind, model_kinds
from runs.versions import is_intact


@dataclass(frozen=True)
class ModelState:
    kind: ModelKind
    live: ModelVersion | None
    is_damaged: bool
    last_run: ModelRun | None


def model_states() -> list[ModelState]:
    live = {
        each.model: each for each in ModelVersion.objects.filter(is_live=True).select_related("run")
    }
    return [
        ModelState(
            kind,
            live.get(name),
            is_damaged=name in live and not is_intact(live[name]),
            last_run=ModelRun.objects.filter(model=name).defer("log").order_by("id").last(),
        )
        for name, kind in model_kinds.items()
    ]
