"""Classify the nodes of a graph from a few labels.

Importing this package also adds `generalized_ssl`, `tree_ensemble_predict` and
`resistance_tree_kernel` to `networkx` and `networkx.algorithms`.
"""

import networkx as _nx

from .algorithms.generalized import generalized_ssl
from .algorithms.generators import clustered_preferential_attachment
from .algorithms.tree_ensemble import tree_ensemble_predict
from .algorithms.tree_kernel import resistance_tree_kernel, spanning_tree
from .graph import PreparedGraph
from .prediction import Prediction
from .preparing import prepare
from .runtime.errors import ConvergenceError, InputError, TooLargeError
from .runtime.progress import on_progress

__version__ = "0.1.0"

for _function in (generalized_ssl, tree_ensemble_predict, resistance_tree_kernel):
    for _module in (_nx, _nx.algorithms):
        if not hasattr(_module, _function.__name__):
            setattr(_module, _function.__name__, _function)
