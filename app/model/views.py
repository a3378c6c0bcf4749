"""The ways to colour the canvas."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import nx_treessl as ts

from .analysis import Analysis
from .colouring import NO_PATH
from .dataset import SEED
from .text import shortened
from .work import MethodChoice

TREES = {"mst": "minimum (MST)", "spt": "shortest paths (SPT)", "uniform": "uniformly random"}
_SHADING_TOL = 0.03  # finer than the eye tells greys apart


class Look(NamedTuple):
    """What the controls above the canvas ask for."""

    view: str = "Classes"
    tree: str = "mst"
    draws_tree: bool = False
    shades_by_tree: bool = False
    label: str = ""  # whose probability is shown, where nodes have several


class Unavailable(Exception):
    """A view that cannot be shown yet. The message says what it needs."""


Options = dict[str, Any]  # for `ts.draw`


def _classes(analysis: Analysis, look: Look, focus: int | None) -> Options:
    if not analysis.has_one_class:
        return {}
    (name,) = analysis.class_names
    likeness = analysis.likeness(name)
    return {
        "shade": likeness | dict.fromkeys(analysis.labels, max(likeness.values(), default=1)),
        "title": f"Likeness to “{name}”",
        "ends": ("unlike", "alike"),
        "missing": NO_PATH,
        "scale": "blue",
    }


def _values(analysis: Analysis, look: Look, focus: int | None) -> Options:
    if not analysis.can_predict:
        raise Unavailable("Give two nodes different values, and the others are shaded by theirs.")
    return {}


def _uncertainty(analysis: Analysis, look: Look, focus: int | None) -> Options:
    return _values(analysis, look, focus) | {"shade": "uncertainty"}


def _probability(analysis: Analysis, look: Look, focus: int | None) -> Options:
    if not analysis.can_predict:
        raise Unavailable("Give two nodes different labels, and the others are shaded by theirs.")
    return {"label": look.label}


def _confidence(analysis: Analysis, look: Look, focus: int | None) -> Options:
    if (found := analysis.colouring) is None:
        raise Unavailable("Confidence needs seeds of two classes.")
    return {
        "shade": found.confidence,
        "title": _confidence_title(analysis),
        "ends": ("unsure", "sure"),
        "scale": "blue",
    }


def _confidence_title(analysis: Analysis) -> str:
    if not analysis.seeds:
        return "How firmly it belongs"
    is_chance = analysis.work.choice().method.gives_probabilities
    return "Chance of being right" if is_chance else "Lead of the best class"


def _kernel_diagonal(analysis: Analysis, look: Look, focus: int | None) -> Options:
    """G⁺ measures from each component's own centre, so only one component can be on the scale."""
    dataset, (graph, whose) = analysis.dataset, _shaded_graph(analysis, look)
    diagonal = dataset.memo.get(
        ("diagonal", whose), lambda: ts.kernel_diagonal(graph, tol=_SHADING_TOL, seed=SEED)
    )
    largest = int(np.bincount(dataset.component).argmax())
    return {
        **_within(analysis, diagonal, largest if focus is None else dataset.component[focus]),
        "title": f"G⁺ of {whose}" + (f" (±{diagonal.error:.0%})" if diagonal.error else ""),
        "ends": ("centre", "fringe"),
    }


def _kernel_row(analysis: Analysis, look: Look, focus: int | None) -> Options:
    if focus is None:
        raise Unavailable("Click a node to see how close the others are to it.")
    dataset, (graph, whose) = analysis.dataset, _shaded_graph(analysis, look)
    row = dataset.memo.get(("row", whose, focus), lambda: ts.kernel_row(graph, graph.nodes[focus]))
    return {
        **_within(analysis, row, dataset.component[focus]),
        "title": f"G⁺ of {whose}, with {shortened(analysis.names[focus])}",
        "ends": ("far", "close"),
    }


def _within(analysis: Analysis, values: dict[Any, float], component: int) -> Options:
    inside = analysis.dataset.component == component
    shade = np.where(inside, np.fromiter(values.values(), float), np.nan)
    return {"shade": shade, "missing": "in other components"}


def _disagreement(analysis: Analysis, look: Look, focus: int | None) -> Options:
    if not analysis.can_predict:
        raise Unavailable("Methods can be compared once there are seeds of two classes.")
    ours, theirs = analysis.work.choice(), analysis.work.choice("rival")
    return {
        "shade": analysis.disagreement(),
        "title": f"{describe(ours)} and {describe(theirs)}",
        "ends": ("agree", "differ"),
        "missing": "no class from either",
        "scale": "flag",
    }


def describe(choice: MethodChoice) -> str:
    """A method's title, with the options that are not its defaults."""
    usual = choice.method.options
    changed = [f"{k} = {v}" for k, v in choice.options.items() if v != usual[k].default]
    return choice.method.title + (f" ({', '.join(changed)})" if changed else "")


class View(NamedTuple):
    options: Callable[[Analysis, Look, int | None], Options]
    meaning: str
    follows_focus: bool = False


_KERNEL = {
    "G⁺ shading": View(_kernel_diagonal, "The resistance kernel, from centre to fringe.", True),
    "G⁺ row": View(_kernel_row, "How close each node is to the selected one.", True),
}
VIEWS = {  # by job
    "classes": {
        "Classes": View(_classes, "Each node's class. With no seeds yet, its community."),
        "Confidence": View(_confidence, "How sure the method is of each node."),
        **_KERNEL,
        "Disagreement": View(_disagreement, "Where two methods differ. Set both under Method."),
    },
    "numbers": {
        "Values": View(_values, "Each node's value, known or predicted."),
        "Uncertainty": View(_uncertainty, "The width of each node's 90% interval."),
        **_KERNEL,
    },
    "labels": {"Probability": View(_probability, "The chance of the chosen label."), **_KERNEL},
}


def view_name(analysis: Analysis, look: Look) -> str:
    """The view that was asked for if the job has it, or else the job's first."""
    return look.view if look.view in VIEWS[analysis.job] else next(iter(VIEWS[analysis.job]))


def needs_focus(analysis: Analysis, look: Look) -> bool:
    """Whether the drawing depends on the selected node, beyond the ring around it."""
    view = VIEWS[analysis.job][view_name(analysis, look)]
    return view.follows_focus or len(analysis.graph) > ts.Drawing.most_nodes


def draw(analysis: Analysis, look: Look, focus: int | None) -> tuple[ts.Drawing, str]:
    """The drawing, and a hint if it could not show the view that was asked for."""
    views, options, hint = VIEWS[analysis.job], {}, ""
    for name in (view_name(analysis, look), next(iter(views))):
        try:
            options = views[name].options(analysis, look, focus)
            break
        except Unavailable as reason:
            hint = hint or str(reason)
    if look.draws_tree:
        options |= {"tree": _tree(analysis, look), "tree_title": _tree_title(look)}
    subject = analysis.prediction if analysis.can_predict else None
    if (found := analysis.colouring) is not None:
        subject, options = found.prediction, found.looks | {"missing": found.why_none} | options
    return draw_plainly(analysis, focus, subject, **options), hint


def draw_plainly(
    analysis: Analysis, focus: int | None, subject: Any = None, **options: Any
) -> ts.Drawing:
    """With no `subject` it is the graph and its seeds, which needs no method."""
    return ts.draw(
        analysis.asked if subject is None else subject,
        focus=None if focus is None else analysis.graph.nodes[focus],
        seeds=analysis.labels,
        names=analysis.names.all,
        **options,
    )


def _tree(analysis: Analysis, look: Look) -> ts.PreparedGraph:
    return analysis.dataset.memo.get(
        ("tree", look.tree), lambda: ts.spanning_tree(analysis.graph, tree=look.tree, seed=SEED)
    )


def _tree_title(look: Look) -> str:
    return f"spanning tree: {TREES[look.tree]}"


def _shaded_graph(analysis: Analysis, look: Look) -> tuple[ts.PreparedGraph, str]:
    if look.shades_by_tree:
        return _tree(analysis, look), f"the {_tree_title(look)}"
    return analysis.graph, "the graph"
