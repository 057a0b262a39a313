"""What a model must provide to be trained, scored and promoted by `runs`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from core.arrays import Array
from core.progress import Progress
from runs.scoring import Trial

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from runs.models import ModelRun

Settings = TypeVar("Settings")


class NothingToLearnError(Exception):
    """The store lacks the data for this model. The message says what is missing."""


@dataclass(frozen=True)
class Fitted:
    """A fitted model as it is stored: named arrays, and facts that JSON can hold."""

    arrays: Mapping[str, Array]
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Refresh:
    """A model brought up to date with new data, with no trial. See `runs.refreshing`."""

    fitted: Fitted
    settings: Any
    data_size: dict[str, int]
    verdict: str


class Trainer(ABC, Generic[Settings]):
    """Loads the store's data when created, or raises NothingToLearnError."""

    # The recipe: a frozen dataclass whose defaults are the settings in use.
    settings_type: type[Settings]
    # Set for a model that goes live whatever its held-out score: the reason, in plain words.
    ungated_because = ""

    @abstractmethod
    def data_size(self) -> dict[str, int]: ...

    @abstractmethod
    def trial(self, settings: Settings) -> Trial | None:
        """Fit on the earlier data and score on the later. None if there is too little of it."""

    def side_scores(self) -> dict[str, float]:
        """Held-out scores of parts that decide nothing. Recorded even if there is no trial."""
        return {}

    @abstractmethod
    def fit(self, settings: Settings) -> Fitted:
        """Fit on everything."""

    def after_promotion(self) -> None:
        """Bring whatever depends on the live version up to date."""


@dataclass(frozen=True)
class ModelKind:
    name: str
    title: "StrOrPromise"
    summary: "StrOrPromise"
    without_it: "StrOrPromise"
    # Imports the trainer only when called, which keeps scikit-learn out of web processes.
    load_trainer: Callable[[], Trainer[Any]]
    refresh: Callable[[Progress], Refresh] | None = None
    # Follows a run that was promoted, held back or skipped, in the run's own process.
    after_run: Callable[["ModelRun"], None] | None = None


model_kinds: dict[str, ModelKind] = {}


def register_model(kind: ModelKind) -> None:
    model_kinds[kind.name] = kind
