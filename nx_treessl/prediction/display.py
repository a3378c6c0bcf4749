"""A prediction as a notebook shows it: its classes, and its first nodes."""

from typing import Any

import numpy as np

from ..runtime.display import SHOWN_ROWS, Name, Share, html_summary, html_table


def as_html(prediction: Any, findings: list[str]) -> str:
    n_classless = np.count_nonzero(prediction.class_index < 0)
    title = (
        f"{type(prediction).__name__} by {prediction.method['name']}: {len(prediction):,} nodes, "
        f"{np.count_nonzero(prediction.is_seed):,} of them seeds"
    )
    classless = [f"Nodes with no class: {n_classless:,}."] if n_classless else []
    return html_summary(title, findings + classless, _classes(prediction), _nodes(prediction))


def _classes(prediction: Any) -> str:
    choice, n_classes = prediction.class_index, len(prediction.classes)
    sizes, seeds = (
        np.bincount(choice[rows], minlength=n_classes) for rows in (choice >= 0, prediction.is_seed)
    )
    rows = (
        (Name(prediction.classes[k]), sizes[k], Share(sizes[k] / max(len(choice), 1)), seeds[k])
        for k in np.argsort(-sizes, kind="stable")
    )
    return html_table(("class", "nodes", "share", "seeds"), rows, n_classes)


def _nodes(prediction: Any) -> str:
    classes = (*map(Name, prediction.classes), None)
    rows = (
        (
            Name(prediction._shown(position)),
            classes[prediction.class_index[row]],
            "seed" if prediction.is_seed[row] else f"{prediction.outcome.confidence[row]:.2f}",
        )
        for row, position in enumerate(prediction.positions[:SHOWN_ROWS].tolist())
    )
    return html_table(("node", "class", "confidence"), rows, len(prediction))
