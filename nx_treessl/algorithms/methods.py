"""The table of methods, which `evaluate`, the command line and the app all read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from ..labels import Labels
from ..prediction import Prediction
from ..runtime.checks import RandomSeed
from ..runtime.errors import InputError
from ..trees.sampling import TREE_KINDS
from .automatic import classify
from .generalized import generalized_ssl
from .tree_ensemble import LEARNERS, tree_ensemble_predict


class Option(NamedTuple):
    """One setting of a method."""

    type: type
    default: Any
    help: str
    choices: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Method:
    """A row of `METHODS`, which maps each classifying function's name to what it can do.

    Attributes
    ----------
    function : callable
        `classify`, `generalized_ssl` or `tree_ensemble_predict`.
    short_name, title : str
        What the command line and the app call it.
    options : mapping
        Keyword → its ``type``, ``default``, ``help`` and ``choices``.
    is_random : bool
        Whether it takes ``seed``.
    gives_probabilities : bool
        Whether its scores are probabilities. Such a method needs labels of two classes.
    takes_features : bool
        Whether it takes ``features``, ``prior`` and ``class_shares``.
    """

    function: Callable[..., Prediction]
    short_name: str
    title: str
    options: Mapping[str, Option]
    is_random: bool = True
    gives_probabilities: bool = False
    takes_features: bool = False

    def run(self, G: Any, labels: Labels, *, seed: RandomSeed = None, **options: Any) -> Prediction:
        """Call the function, with `seed` if it takes one.

        Parameters
        ----------
        G, labels, seed, **options
            As for the function.
        """
        return self.function(G, labels, **options, **({"seed": seed} if self.is_random else {}))


_TABLE = (
    Method(
        classify,
        "auto",
        "Automatic",
        {},
        gives_probabilities=True,
        takes_features=True,
    ),
    Method(
        generalized_ssl,
        "generalized",
        "Generalized SSL",
        {
            "sigma": Option(float, 0.0, "0 PageRank, 0.5 Normalized, 1 Standard Laplacian"),
            "alpha": Option(float, 0.99, "how far labels spread"),
            "mu": Option(float, None, "instead of alpha = 2 / (2 + mu)"),
            "balance": Option(bool, True, "give the classes equal mass"),
            "tol": Option(float, 1e-6, "the solver's tolerance"),
        },
        is_random=False,
    ),
    Method(
        tree_ensemble_predict,
        "trees",
        "Trees",
        {
            "tree": Option(str, "mst", "the kind of spanning tree", tuple(TREE_KINDS)),
            "n_trees": Option(int, 21, "how many trees"),
            "learner": Option(str, "harmonic", "what learns on each tree", tuple(LEARNERS)),
        },
    ),
)
METHODS = MappingProxyType({method.function.__name__: method for method in _TABLE})


def find_method(wanted: Callable[..., Prediction] | str) -> Method:
    """The row of a function, given itself, its name or its short name."""
    for name, method in METHODS.items():
        if wanted in (method.function, name, method.short_name):
            return method
    raise InputError(f"method must be one of {', '.join(METHODS)}, not {wanted!r}")
