"""Fit the prior of `classify` and write it into the package. Needs the bench extra.

Each task is a graph with a draw of labels. The prior is chosen so that, once updated on a
task's held-out seeds as `blend.py` does it, it predicts the task's other nodes best. The
update is restated here in JAX, so as to differentiate through it.

Usage: python benchmarks/fit_prior.py FOLDER
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from inputs import draw_labels
from training_graphs import training_graphs

import nx_treessl as ts
from nx_treessl.algorithms.automatic import blend, holdout
from nx_treessl.algorithms.automatic.evidence import KINDS, Evidence
from nx_treessl.labels import encode

# Label budgets, each with its number of draws and its weight.
BUDGETS = {1: (16, 1), 2: (3, 0.4), 5: (6, 1), 20: (5, 1), 0.1: (4, 1), 0.7: (1, 0.4)}
BUDGETS |= {"uniform": (4, 0.6), "uneven": (4, 0.4), "lopsided": (4, 0.25)}
EPOCHS, DECAY, ABSENT = 90, 3e-4, -1e4


def draw(classes, budget, rng):
    count, known = classes.max() + 1, np.flatnonzero(classes >= 0)
    if budget == "uniform":
        more = rng.choice(known, min(len(known) // 3, count * rng.integers(1, 8)), replace=False)
        return draw_labels(classes, 1, rng) | {int(v): int(classes[v]) for v in more}
    if budget not in ("uneven", "lopsided"):
        return draw_labels(classes, budget, rng)
    sizes = rng.choice([1, 2, 5, 10, 20], count)
    if budget == "lopsided":
        sizes = np.where(np.arange(count) == rng.integers(count), 10, 1)
    drawn = [draw_labels(classes, size, rng) for size in sizes]
    return {v: k for k, labels in enumerate(drawn) for v in labels if labels[v] == k}


def padded(evidence, labels, rows, width, rng):
    kept = rng.permutation(len(labels))[:rows]
    table, truth = np.zeros((rows, width, len(KINDS)), "f4"), np.zeros((rows, width), "f4")
    table[: len(kept), : evidence.shape[1]] = evidence[kept]
    truth[np.arange(len(kept)), labels[kept]] = 1
    return table, truth


def make_task(graph, classes, labels, weight, rng):
    seeds = encode(graph, labels)
    count, hidden = len(seeds.classes), holdout.plan_folds(graph, seeds, 0)
    whole = Evidence(graph, seeds, bool(hidden), holdout.draw_forests(graph, seeds, 0))
    width = next(width for width in (2, 4, 7, 12, count) if width >= count)
    tested = rng.permutation(np.setdiff1d(np.flatnonzero(classes >= 0), seeds.nodes))[:500]
    evidence = holdout.evidence_at(whole, tested, whole.of_classes())
    task = {
        "test": padded(evidence, classes[tested], min(500, 2400 // width), width, rng),
        "absent": np.where(np.arange(width) < count, 0, ABSENT),
        "setting": blend.context(graph, whole.counts),
        "weight": weight / np.log(count + 1),
    }
    if hidden:
        evidence, given, offset = holdout.held_out(graph, whole, hidden)
        rows = 64 if len(given) <= 64 else min(1200, 6000 // width)
        task["held_out"] = padded(evidence, given, rows, width, rng)
        task["offset"] = np.pad(offset, (0, width - count), constant_values=ABSENT)
    return task


def batches(folder):
    """Tasks stacked by shape, and their total weight."""
    rng, by_shape, total = np.random.default_rng(1), defaultdict(list), 0
    for labelled, importance in training_graphs(folder):
        graph = ts.prepare(labelled.arcs, directed=labelled.directed)
        for budget, (draws, share) in BUDGETS.items():
            total += importance * share
            for _ in range(draws):
                labels = draw(labelled.classes, budget, rng)
                task = make_task(graph, labelled.classes, labels, importance * share / draws, rng)
                by_shape[str(jax.tree.map(np.shape, task))].append(task)
    return [
        jax.tree.map(lambda *x: jnp.array(np.stack(x)), *tasks) for tasks in by_shape.values()
    ], total


def posterior(task, mean, precision):
    evidence, truth = task["held_out"]
    present = truth.sum(axis=1)

    def cost(w):
        fit = (jax.nn.log_softmax(evidence @ w + task["offset"]) * truth).sum()
        return (w - mean) @ precision @ (w - mean) / 2 - fit

    def curvature(w):
        shares = jax.nn.softmax(evidence @ w + task["offset"])[:, :, None]
        centred = evidence - (shares * evidence).sum(axis=1, keepdims=True)
        rows = (centred * jnp.sqrt(shares * present[:, None, None] + 1e-12)).reshape(-1, len(w))
        return jax.lax.stop_gradient(rows.T @ rows) + precision

    def newton(w, _):
        trials = w - jnp.array([[1], [0.5], [0.2], [0.05]]) * jnp.linalg.solve(
            curvature(w), jax.grad(cost)(w)
        )
        return jax.lax.stop_gradient(trials[jax.vmap(cost)(trials).argmin()]), None

    # One more step from the optimum carries the gradient, as implicit differentiation would.
    w = jax.lax.stop_gradient(jax.lax.scan(newton, jax.lax.stop_gradient(mean) / 2, None, 5)[0])
    hessian = curvature(w)
    w -= jnp.linalg.solve(hessian, jax.grad(cost)(w))
    return w, (jnp.linalg.slogdet(precision)[1] - jnp.linalg.slogdet(hessian)[1]) / 2 - cost(w)


def constrained(free):
    spread = 0.02 + jnp.exp(free["spread"])
    return free | {"spread": spread, "class_prior": free["class_prior"] * blend.IS_CLASS_KIND}


def task_loss(prior, task):
    setting, (evidence, truth) = task["setting"], task["test"]
    weights = blend.in_favour(setting @ prior["unchecked"], jnp)
    if "held_out" in task:
        fits = []
        for mean, spread in zip(
            blend.in_favour(setting @ prior["mean"], jnp), prior["spread"], strict=True
        ):
            covariance = jnp.diag(spread**2) + prior["stretch"] ** 2 * jnp.outer(mean, mean)
            fits.append(posterior(task, mean, jnp.linalg.inv(covariance)))
        modes, likelihoods = map(jnp.stack, zip(*fits, strict=True))
        modes += setting @ prior["class_prior"]
        weights = jax.nn.softmax(likelihoods + prior["odds"]) @ modes
        weights *= jnp.exp(setting @ prior["temperature"])
    logits = evidence @ weights
    surprise = -jnp.log(jax.nn.softmax(logits + task["absent"]) + 1e-3)
    # A smooth stand-in for accuracy, blind to the scale of the logits so as not to skew it.
    scale = jnp.sqrt((logits**2).sum() / truth.sum() + 1e-3)
    right = jax.nn.softmax(8 * logits / scale + task["absent"])
    return task["weight"] * ((surprise - 2 * right) * truth).sum() / truth.sum()


def fit(stacked, total):
    start = np.zeros((len(stacked[0]["setting"][0]), len(KINDS)), "f4")
    first, second, silent = start.copy(), start.copy(), start.copy()
    silent[0] = np.where(blend.IS_CLASS_KIND, 0, -0.5)
    first[0, list(KINDS).index("harmonic")] = second[0, list(KINDS).index("roles")] = 0.6
    free = {
        "unchecked": first,
        "mean": np.stack([first, second, silent]),
        "spread": np.repeat([[-2.5], [-1.2], [-4]], len(KINDS), axis=1),
        "class_prior": np.stack([start] * 3),
        "stretch": 0.3,
        "odds": np.array([0.0, -2, -1]),
        "temperature": start[:, 0],
    }

    @jax.jit
    @jax.value_and_grad
    def loss(free, tasks):
        return jax.lax.map(lambda task: task_loss(constrained(free), task), tasks).sum() / total

    @jax.grad
    def decay(free):
        # A weight's level is measured once it is bent, so that it may sink to nothing.
        tables = [free["class_prior"]]
        for table in (free["unchecked"], *free["mean"]):
            tables += [blend.in_favour(table[0], jnp), table[1:]]
        return DECAY * sum((table**2).sum() for table in [*tables, jnp.exp(free["spread"])])

    optimizer = optax.adam(optax.cosine_decay_schedule(0.06, EPOCHS), b1=0.8)
    state = optimizer.init(free)
    for epoch in range(EPOCHS):
        values, gradients = zip(*(loss(free, tasks) for tasks in stacked), strict=True)
        updates, state = optimizer.update(
            jax.tree.map(lambda *g: sum(g), decay(free), *gradients), state
        )
        free = optax.apply_updates(free, updates)
        print(f"epoch {epoch}: {sum(values):.4f}", file=sys.stderr)
    return {name: np.array(value, float).round(3) + 0 for name, value in constrained(free).items()}


def write(prior):
    tables = {name: prior.pop(name) for name in ("unchecked", "mean", "spread", "class_prior")}
    rows = [
        f'    "{kind}": ' + json.dumps({name: t[..., at].tolist() for name, t in tables.items()})
        for at, kind in enumerate(KINDS)
    ]
    scalars = [f'  "{name}": {json.dumps(value.tolist())},\n' for name, value in prior.items()]
    text = "{\n" + "".join(scalars) + '  "kinds": {\n' + ",\n".join(rows) + "\n  }\n}\n"
    Path(blend.__file__).with_name("prior.json").write_text(text)


if __name__ == "__main__":
    write(fit(*batches(sys.argv[1])))
