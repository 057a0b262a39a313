import json
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from django.core.management.base import CommandError

from runs import training
from runs.live import LiveModel
from runs.models import ModelRun, ModelVersion
from runs.registry import Fitted, ModelKind, Trainer, model_kinds
from runs.scoring import Metric, Trial, mean
from runs.versions import VERSIONS_KEPT

NOISE = np.random.default_rng(0).normal(size=400)
NOISE -= NOISE.mean()


@pytest.fixture
def train(operator, monkeypatch):
    """Trains a model whose score is its one setting. The baseline scores 0."""

    def train(skill, *, while_fitting=dict):
        @dataclass(frozen=True)
        class Recipe:
            level: float = skill

        class Toy(Trainer):
            settings_type = Recipe

            def data_size(self):
                return {"cases": len(NOISE)}

            def trial(self, settings):
                return Trial("cases", Metric("m", mean), NOISE + settings.level, "zero", NOISE * 0)

            def fit(self, settings):
                while_fitting()
                return Fitted({"level": np.array([settings.level])})

        monkeypatch.setitem(model_kinds, "toy", ModelKind("toy", "Toy", "", "", Toy))
        return operator.train("toy")

    return train


@pytest.fixture
def live():
    return LiveModel("toy", lambda fitted: fitted.arrays["level"][0])


def test_a_promoted_version_is_what_serves(train, live):
    assert live.get() is None
    train(1)
    assert live.get() == 1
    run = train(2)
    assert live.get() == 2
    assert (run.score, run.baseline_score, run.live_recipe_score) == pytest.approx((2, 0, 1))


def test_a_model_clearly_worse_than_the_baseline_is_held_back(train, live):
    run = train(-0.5)
    assert (run.status, live.get()) == ("held", None)
    assert "baseline" in run.verdict


def test_a_model_worse_only_by_noise_goes_live(train):
    assert train(-0.02).status == "promoted"


def test_a_recipe_worse_than_the_live_one_is_held_back(train, live):
    train(2)
    assert (train(1).status, live.get()) == ("held", 2)


def test_a_run_that_was_given_up_cannot_go_live(train, live):
    train(1, while_fitting=lambda: ModelRun.objects.update(status="failed"))
    assert live.get() is None


def test_a_slow_run_does_not_replace_a_later_one(train, live):
    assert train(1, while_fitting=lambda: train(2)).status == "held"
    assert live.get() == 2


def test_old_versions_and_their_files_are_pruned(train, live, settings):
    first = train(1).version.folder
    for level in range(2, VERSIONS_KEPT + 2):
        train(level)
    assert (ModelVersion.objects.count(), live.get()) == (VERSIONS_KEPT, VERSIONS_KEPT + 1)
    assert not (settings.MEDIA_ROOT / first).exists()


def test_a_version_with_one_changed_byte_is_not_served(train, live, settings):
    path = settings.MEDIA_ROOT / train(1).version.folder / "level.npy"
    path.write_bytes(path.read_bytes()[:-1] + b"\x07")
    assert live.get() is None


@pytest.mark.parametrize("model", ["search", "recommend", "sentiment", "pricing"])
def test_an_empty_store_skips_training(operator, model):
    assert operator.train(model).status == "skipped"


def test_train_records_the_run_of_its_subprocess(committing_operator):
    committing_operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    run = json.loads(committing_operator.run("train", "search", "--json"))["search"]
    assert (run["status"], run["data_size"]) == ("promoted", {"products": 1})
    assert run["settings"]["neighbours"] == 50
    assert min(run["seconds"], run["cpu_seconds"], run["peak_memory"]) > 0
    assert "Loaded 1 products" in run["log"]


def test_a_killed_model_fails_the_command_but_not_the_other_models(operator, monkeypatch):
    command = [sys.executable, "-c", "import os; os.kill(os.getpid(), 9)"]
    monkeypatch.setattr(training, "python_command", lambda *arguments: command)
    with pytest.raises(CommandError, match=r"search: It was killed by SIGKILL\. pricing: It was"):
        operator.run("train", "pricing", "search")
    assert [run.status for run in ModelRun.objects.all()] == ["failed", "failed"]


def test_an_unknown_model_is_refused(operator):
    with pytest.raises(CommandError, match="No model is called 'serch'"):
        operator.run("train", "serch")
