"""A number for each node, or a set of labels: two targets on one Gaussian process.

What both share:

    views       the kernels on the graph and its features
    weighing    how much each view counts
    solvers     the algebra given the known nodes, and their estimates while hidden
    process     those three together
    suggestion  which nodes to ask about next
    record      what a fit keeps, and how a later graph is read
    result      what both results have; `known`, `explanation` and `evaluation` serve both too

What each adds:

    numbers     `warp` and `values` are the likelihood, `regression` and `estimator` the interface
    label sets  `label_sets` is the likelihood, and `multilabel` the interface
"""

from .evaluation import (
    MultilabelEvaluation,
    RegressionEvaluation,
    evaluate_label_sets,
    evaluate_values,
)
from .explanation import LabelExplanation, ValueExplanation
from .multilabel import MultilabelPrediction, classify_multilabel
from .regression import Regression, regress

__all__ = [
    "LabelExplanation",
    "MultilabelEvaluation",
    "MultilabelPrediction",
    "Regression",
    "RegressionEvaluation",
    "ValueExplanation",
    "classify_multilabel",
    "evaluate_label_sets",
    "evaluate_values",
    "regress",
]
