import json
import sys
from pathlib import Path

import numpy as np
import pytest

from nx_treessl.algorithms.automatic import weights as posterior
from nx_treessl.algorithms.automatic.prior import checked_prior

# The training scripts are not installed. The release check leaves this file out, and so never sees
# the checkout in place of the wheel.
sys.path.append(str(Path(__file__).parents[2]))

from training import fit_prior, graphs, tasks, weights
from training.ablation import accuracies


@pytest.fixture(scope="module")
def few_tasks():
    """On a graph of communities and one of roles, each with a few columns."""
    rng, made = np.random.default_rng(0), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "BUDGETS", {size: tasks.Budget(2, 1, 0) for size in (1, 5, 20)})
        for name, affinity in (("alike", 1 + 5 * np.eye(3)), ("unlike", 1.1 - np.eye(3))):
            graph = graphs.block_model(name, [90, 70, 60], affinity, 10, rng)
            graph = graph._replace(features=graphs.measures(graph.classes, rng))
            made += [task.without() for task in tasks.make_tasks(graph, "generated", 1)]
    return made


def loss_and_gradient(free, layout, task):
    gradient = {name: np.zeros_like(value) for name, value in free.items()}
    prior = weights.as_prior(free, layout)
    return weights.add_gradient(free, layout, prior, task, 1, gradient), gradient


@pytest.mark.parametrize("part", weights.RATES)
@pytest.mark.parametrize("budget", [1, 20])
def test_the_gradient_is_that_of_the_loss(monkeypatch, few_tasks, part, budget):
    monkeypatch.setattr(posterior, "_CONVERGED", 1e-7)
    layout = weights.Layout.of(few_tasks)
    free, task = weights.starting_point(layout), next(t for t in few_tasks if t.budget == budget)
    slope = loss_and_gradient(free, layout, task)[1][part]
    if part in ("slopes", "log_spread"):
        slope[~layout.used] = 0
    size, step = np.linalg.norm(slope), 3e-3
    along = slope / size if size else np.ones_like(slope)
    up, down = (
        loss_and_gradient(free | {part: free[part] + sign * step * along}, layout, task)[0]
        for sign in (1, -1)
    )
    assert (up - down) / (2 * step) == pytest.approx(size, 0.02, 1e-4)


@pytest.mark.slow
def test_a_tiny_refit_lowers_the_loss_and_loads(tmp_path, few_tasks):
    layout = weights.Layout.of(few_tasks)
    start = weights.as_prior(weights.starting_point(layout), layout)
    fit_prior.write(weights.fit_regimes(few_tasks, steps=15), tmp_path / "prior.json")
    fitted = json.loads((tmp_path / "prior.json").read_text())
    before, after = (
        np.mean([accuracies(p, task)["nothing"] for task in few_tasks]) for p in (start, fitted)
    )
    assert after > before
    assert fitted["regimes"]["both"]["weights"].keys() == set(layout.families)
    with pytest.raises(ValueError, match="no weight for"):  # these graphs have no words
        checked_prior(fitted)
