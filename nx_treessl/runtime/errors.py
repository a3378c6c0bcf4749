"""The errors that nx-treessl raises on purpose."""

import networkx as nx


class InputError(nx.NetworkXError, ValueError):
    """A graph, file, label or option that cannot be used. The message names the cause."""


class TooLargeError(InputError, MemoryError):
    """Work past a stated limit or the machine's memory, refused before it starts."""


class ConvergenceError(nx.ExceededMaxIterations, ArithmeticError):
    """The solver could not reach its tolerance."""
