"""The life of every model: load, score on held-out data, refit on everything, promote."""

import logging
from dataclasses import asdict, fields
from typing import Any

from django.utils.translation import gettext_noop

from core.bulk import exclusively
from core.sentences import in_english
from runs.models import ModelRun, ModelVersion
from runs.registry import Fitted, NothingToLearnError, Refresh, Trainer, model_kinds
from runs.scoring import Trial
from runs.versions import delete_files, is_intact, make_live, prune_versions, write_version

LOST_TO_BASELINE = gettext_noop("It scored worse than the baseline (%(name)s), beyond noise.")

logger = logging.getLogger(__name__)


def carry_out(run: ModelRun) -> None:
    kind = model_kinds[run.model]
    logger.info("Loading the data")
    try:
        _train(run, kind.load_trainer())
    except NothingToLearnError as reason:
        end_run(run, ModelRun.Status.SKIPPED, str(reason))
    if kind.after_run:
        kind.after_run(run)


def _train(run: ModelRun, trainer: Trainer[Any]) -> None:
    settings = trainer.settings_type()
    data_size = trainer.data_size()
    _record(run, data_size=data_size, settings=asdict(settings))
    logger.info("Loaded %s", ", ".join(f"{n:,} {name}" for name, n in data_size.items()))

    trial = trainer.trial(settings)
    _record(run, other_scores=(trial.other_scores if trial else {}) | trainer.side_scores())
    if trial is None:
        verdict = gettext_noop(
            "There is too little data to hold any out, so this version is unscored."
        )
    else:
        _record_trial(run, trial)
        verdict = trainer.ungated_because
        if not verdict:
            if objection := _objection(run, trainer, settings, trial):
                end_run(run, ModelRun.Status.HELD, objection)
                return
            verdict = gettext_noop(
                "On held-out data, no baseline or earlier recipe beat it beyond noise."
            )

    logger.info("Fitting on all the data")
    if _promote(run, trainer.fit(settings), verdict):
        trainer.after_promotion()
        prune_versions(run.model)


def carry_out_refresh(run: ModelRun, refresh: Refresh) -> None:
    _record(run, data_size=refresh.data_size, settings=asdict(refresh.settings))
    if _promote(run, refresh.fitted, refresh.verdict):
        prune_versions(run.model)


def end_run(run: ModelRun, status: ModelRun.Status, verdict: str) -> bool:
    """End the run, unless it has ended already or was given up with its job."""
    ended = _record(run, status=status, verdict=verdict)
    if ended:
        with in_english():
            logger.info("%s. %s", status.label, verdict)
    return ended


def _record(run: ModelRun, **values: Any) -> bool:
    return bool(ModelRun.objects.filter(id=run.id, status=ModelRun.Status.RUNNING).update(**values))


def _record_trial(run: ModelRun, trial: Trial) -> None:
    logger.info("Held out: %s", trial.held_out)
    logger.info(
        "%s %.4f; %s %.4f", trial.metric.name, trial.score, trial.baseline, trial.baseline_score
    )
    _record(
        run,
        held_out=trial.held_out,
        metric=trial.metric.name,
        lower_is_better=trial.metric.lower_is_better,
        score=trial.score,
        baseline=trial.baseline,
        baseline_score=trial.baseline_score,
    )


def _live_version(run: ModelRun) -> ModelVersion | None:
    return ModelVersion.objects.filter(model=run.model, is_live=True).select_related("run").first()


def _objection(run: ModelRun, trainer: Trainer[Any], settings: Any, trial: Trial) -> str | None:
    """The live version has seen the held-out data, so its recipe is refitted to compete."""
    live = _live_version(run)
    if live and is_intact(live):
        known = {each.name for each in fields(settings)}
        recipe = trainer.settings_type(**{k: v for k, v in live.run.settings.items() if k in known})
        live_trial = trial if recipe == settings else trainer.trial(recipe)
        if live_trial:
            _record(run, live_recipe_score=live_trial.score)
            if live_trial is not trial and trial.is_clearly_worse_than(live_trial.outcomes):
                return gettext_noop("It scored worse than the live version's recipe, beyond noise.")
    if trial.is_clearly_worse_than(trial.baseline_outcomes):
        return LOST_TO_BASELINE % {"name": trial.baseline}
    return None


def _promote(run: ModelRun, fitted: Fitted, verdict: str) -> bool:
    version = write_version(run, fitted)
    with exclusively("model versions"):
        live = _live_version(run)
        if live and live.run_id > run.id:
            end_run(run, ModelRun.Status.HELD, gettext_noop("A later run went live first."))
        elif end_run(run, ModelRun.Status.PROMOTED, verdict):
            make_live(version)
    if not version.is_live:
        delete_files(version)
    return version.is_live
