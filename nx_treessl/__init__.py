"""Classify the nodes of a graph from a few labels.

Importing this package also adds `generalized_ssl`, `tree_ensemble_predict` and
`resistance_tree_kernel` to `networkx` and `networkx.algorithms`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import networkx

from .algorithms.automatic import classify
from .algorithms.explain import explain
from .algorithms.generalized import generalized_ssl
from .algorithms.methods import METHODS, Method
from .algorithms.similar import rank_similar
from .algorithms.suggest import suggest_nodes
from .algorithms.tree_ensemble import tree_ensemble_predict
from .algorithms.tree_kernel import resistance_tree_kernel, spanning_tree
from .colours import class_colours
from .graph import PreparedGraph
from .prediction import Classification, Partition, Prediction, Scoring
from .prediction.explanation import Explanation
from .preparing import prepare
from .runtime.errors import (
    Choice,
    ConvergenceError,
    InputError,
    NodeTableError,
    TooLargeError,
    UnusedOptionError,
)
from .runtime.progress import on_progress

if TYPE_CHECKING:
    from .algorithms.bipartite import project_bipartite
    from .algorithms.communities import NoStructureWarning, find_communities, summarize_communities
    from .algorithms.evaluation import Evaluation, RankingEvaluation, evaluate
    from .algorithms.generators import clustered_preferential_attachment
    from .algorithms.graph_kernel import kernel_diagonal, kernel_row
    from .algorithms.rows.estimator import GraphClassifier
    from .algorithms.rows.graph import similarity_graph
    from .algorithms.seed_selection import FewerGroupsWarning, seed_candidates, select_seeds
    from .algorithms.targets import (
        LabelExplanation,
        MultilabelEvaluation,
        MultilabelPrediction,
        Regression,
        RegressionEvaluation,
        ValueExplanation,
        classify_multilabel,
        regress,
    )
    from .algorithms.targets.estimator import GraphRegressor
    from .drawing.layout import layout
    from .drawing.page import Drawing, draw
    from .io.export import write_labels, write_prediction, write_table
    from .io.labels import AbsentNodesWarning, read_label_sets, read_labels, read_values
    from .io.reading import read_graph, read_table
    from .io.stored import save_graph
    from .kinds.relation import Relation
    from .notebook import label
    from .sample_graphs import SAMPLES, load_sample
    from .several_tables import from_tables
    from .tables.opening import open_table
    from .tables.table import Table
    from .text import embed_text, text_model

__version__ = "0.3.0"

__all__ = [
    "METHODS",
    "SAMPLES",
    "AbsentNodesWarning",
    "Choice",
    "Classification",
    "ConvergenceError",
    "Drawing",
    "Evaluation",
    "Explanation",
    "FewerGroupsWarning",
    "GraphClassifier",
    "GraphRegressor",
    "InputError",
    "LabelExplanation",
    "Method",
    "MultilabelEvaluation",
    "MultilabelPrediction",
    "NoStructureWarning",
    "NodeTableError",
    "Partition",
    "Prediction",
    "PreparedGraph",
    "RankingEvaluation",
    "Regression",
    "RegressionEvaluation",
    "Relation",
    "Scoring",
    "Table",
    "TooLargeError",
    "UnusedOptionError",
    "ValueExplanation",
    "class_colours",
    "classify",
    "classify_multilabel",
    "clustered_preferential_attachment",
    "draw",
    "embed_text",
    "evaluate",
    "explain",
    "find_communities",
    "from_tables",
    "generalized_ssl",
    "kernel_diagonal",
    "kernel_row",
    "label",
    "layout",
    "load_sample",
    "on_progress",
    "open_table",
    "prepare",
    "project_bipartite",
    "rank_similar",
    "read_graph",
    "read_label_sets",
    "read_labels",
    "read_table",
    "read_values",
    "regress",
    "resistance_tree_kernel",
    "save_graph",
    "seed_candidates",
    "select_seeds",
    "similarity_graph",
    "spanning_tree",
    "suggest_nodes",
    "summarize_communities",
    "text_model",
    "tree_ensemble_predict",
    "write_labels",
    "write_prediction",
    "write_table",
]

# A program waits only for the modules that it uses. Some of these import PyArrow or scikit-learn.
_LAZY = {
    ".tables.table": ("Table",),
    ".tables.opening": ("open_table",),
    ".algorithms.targets.estimator": ("GraphRegressor",),
    ".algorithms.targets": (
        "regress",
        "classify_multilabel",
        "Regression",
        "MultilabelPrediction",
        "ValueExplanation",
        "LabelExplanation",
        "RegressionEvaluation",
        "MultilabelEvaluation",
    ),
    ".notebook": ("label",),
    ".kinds.relation": ("Relation",),
    ".several_tables": ("from_tables",),
    ".text": (
        "text_model",
        "embed_text",
    ),
    ".algorithms.bipartite": ("project_bipartite",),
    ".algorithms.communities": ("NoStructureWarning", "find_communities", "summarize_communities"),
    ".algorithms.evaluation": ("Evaluation", "RankingEvaluation", "evaluate"),
    ".algorithms.generators": ("clustered_preferential_attachment",),
    ".algorithms.graph_kernel": ("kernel_diagonal", "kernel_row"),
    ".algorithms.rows.estimator": ("GraphClassifier",),
    ".algorithms.rows.graph": ("similarity_graph",),
    ".algorithms.seed_selection": ("FewerGroupsWarning", "seed_candidates", "select_seeds"),
    ".drawing.layout": ("layout",),
    ".drawing.page": ("Drawing", "draw"),
    ".io.export": ("write_table", "write_labels", "write_prediction"),
    ".io.labels": ("read_values", "read_label_sets", "AbsentNodesWarning", "read_labels"),
    ".io.reading": ("read_graph", "read_table"),
    ".io.stored": ("save_graph",),
    ".sample_graphs": ("SAMPLES", "load_sample"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


for _function in (generalized_ssl, tree_ensemble_predict, resistance_tree_kernel):
    for _module in (networkx, networkx.algorithms):
        if not hasattr(_module, _function.__name__):
            setattr(_module, _function.__name__, _function)
