"""The methods on offer, and the one to compare with."""

from typing import Any

import numpy as np
import streamlit as st

import nx_treessl as ts

from .desk import Desk

TREES = {"mst": "minimum (MST)", "spt": "shortest paths (SPT)", "uniform": "uniformly random"}
DEFAULTS: dict[str, dict[str, Any]] = {
    "Automatic": {"name": "classify"},
    "Generalized SSL": {"name": "generalized_ssl", "sigma": 0.0, "alpha": 0.99, "balance": True},
    "Trees": {"name": "tree_ensemble_predict", "tree": "mst", "n_trees": 21, "learner": "harmonic"},
}
PRESETS = {
    name: DEFAULTS["Generalized SSL"] | {"sigma": sigma, "balance": False}
    for name, sigma in (
        ("PageRank", 0.0),
        ("Normalized Laplacian", 0.5),
        ("Standard Laplacian", 1.0),
    )
}
RIVALS = DEFAULTS | PRESETS


def family(method: dict[str, Any]) -> str:
    return next(title for title, default in DEFAULTS.items() if default["name"] == method["name"])


def rival_name(desk: Desk) -> str:
    usual = "Generalized SSL" if family(desk.work.method) == "Automatic" else "Automatic"
    return str(st.session_state.get("rival", usual))


def disagreement(desk: Desk) -> tuple[ts.Prediction, np.ndarray]:
    """The rival's prediction, and where it differs from the one on screen."""
    ours, theirs = desk.prediction, desk.predict(RIVALS[rival_name(desk)])
    assert ours is not None and theirs is not None
    return theirs, ours.class_index != theirs.class_index
