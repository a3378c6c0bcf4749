"""`regress`: a number for each node."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...linalg.csr import frozen
from ...runtime.checks import RandomSeed
from ...runtime.display import Name, html_summary, html_table
from .explanation import ValueExplanation, feature_parts, number, strongest_first
from .known import Values, read_values
from .record import Arguments, Record, read_call
from .result import Result
from .values import ValueModel
from .views.sources import Sources

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_TESTED = 5


def regress(
    G: Any,
    values: Any,
    *,
    features: Any = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> "Regression":
    """Give every node a number and a 90% interval, from the values of a few. Nothing needs tuning.

    It is a Gaussian process. Each view Kⱼ (walks along the links, the graph's regions, the
    degrees, a node's features and its neighbours') says how alike any two nodes are, and

        g(value) ~ N(μ, Σⱼ wⱼ Kⱼ + σ²I).

    The scale g is straight, or logarithmic in a long tail. It and the weights w are those that make
    the known values likeliest. The intervals are as wide as it takes to hold nine in ten of the
    known values when each is hidden.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities.
    values : mapping, pandas Series, table, array or str
        Node → number, or the name of a node attribute, or an array with a cell for each node.
        None and NaN mean unknown. A value far beyond all others is set aside, and `disputed`.
    features : DataFrame, array, sparse array, list of str, True or mapping, optional
        What is known of the nodes, as for `classify`.
    kind : str, optional
        The kind of node to estimate, in a graph that has several. By default that of the values.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes the draws from which the intervals are made.

    Returns
    -------
    Regression
        A mapping of node → number. If no known value is negative, no estimate or interval is.

    Raises
    ------
    InputError
        If fewer than two values are known, or an argument cannot be used.

    See Also
    --------
    GraphRegressor : The same for the rows of a table, as a scikit-learn estimator.
    classify, classify_multilabel

    References
    ----------
    .. [1] C. E. Rasmussen and C. K. I. Williams, *Gaussian Processes for Machine Learning*, 2006.
    .. [2] A. J. Smola and R. Kondor, "Kernels and regularization on graphs", COLT 2003.

    Examples
    --------
    >>> G = nx.path_graph(41)
    >>> heights = ts.regress(G, {node: 10.0 * node for node in range(0, 41, 4)}, seed=0)
    >>> round(heights[18], -1), bool(heights.low[18] < 180 < heights.high[18])
    (180.0, True)
    """
    result = Regression._fit(*read_call(G, values, read_values, features, kind, weight, seed))
    if (encoded := result.model.process.sources.features) is not None:
        encoded.notes(*result.model.known, numeric=True, warn=True)
    return result


class Regression(Result):
    """A read-only mapping of node → number, from `regress`.

    An estimate is a median: the truth is as likely to be above it as below.

    Attributes
    ----------
    graph : PreparedGraph
        The graph, or its nodes of the kind that was asked about.
    is_seed : ndarray
        Whether each node's value was given.
    """

    model: ValueModel
    _name, _subject, _read = "regress", "a node's value goes", staticmethod(read_values)

    @cached_property
    def value(self) -> "pd.Series":
        """The values, as a read-only pandas Series by node."""
        return self._series(0, "value")

    @cached_property
    def low(self) -> "pd.Series":
        """The lower ends of the 90% intervals. At a known node it is the value."""
        return self._series(1, "low")

    @cached_property
    def high(self) -> "pd.Series":
        """The upper ends of the 90% intervals. At a known node it is the value."""
        return self._series(2, "high")

    @property
    def hidden(self) -> "pd.DataFrame":
        """By known node: its ``known`` value, and ``predicted``, ``low`` and ``high`` without it.

        Of many known nodes it has a sample.
        """
        import pandas as pd

        (places, (predicted, low, high)), known = self.model.hidden(), self.model.known
        columns = {"known": known.values[places], "predicted": predicted, "low": low, "high": high}
        return pd.DataFrame(columns, self._index[known.nodes[places]])

    @property
    def expected_r2(self) -> float | None:
        """R² on the `hidden` values that are not wild, or None with fewer than five."""
        known, predicted = self._tested
        return r_squared(known, predicted) if len(known) >= _FEWEST_TESTED else None

    @property
    def typical_error(self) -> float | None:
        """The median size of the errors on those values, or None with fewer than five."""
        known, predicted = self._tested
        return float(np.median(np.abs(known - predicted))) if len(known) >= _FEWEST_TESTED else None

    @property
    def disputed(self) -> frozenset[Hashable]:
        """The known nodes whose value is far outside the interval that the others give them."""
        return frozenset(self.second_opinions)

    @property
    def second_opinions(self) -> Mapping[Hashable, float]:
        """The value that the others give each `disputed` node, the most surprising first."""
        nodes, opinions = self.model.disputes()
        return MappingProxyType(dict(zip(self.graph.names(nodes), opinions.tolist(), strict=True)))

    def explain(self, node: Hashable) -> ValueExplanation:
        """Say why `node` has its value.

        Parameters
        ----------
        node : node
            Any node of the result.
        """
        position, model, process = self.graph.position(node), self.model, self.model.process
        parts = np.array([part[0, 0] for part in process.parts(model.solved, np.array([position]))])
        level = float(process.level(model.solved)[0])
        # The warp is not linear, so the parts share the whole change in proportion.
        change = float(parts.sum()) or 1e-6
        baseline, end = model.scale.medians(np.array([level, level + change]))
        unit, shares = (end - baseline) / change, self._influence(position)
        value, low, high = model.intervals[:, position].tolist()
        return ValueExplanation(
            self.nodes[position],
            value,
            low,
            high,
            baseline=float(baseline),
            evidence=strongest_first(
                {view.phrase: unit * part for view, part in zip(process.views, parts, strict=True)}
            ),
            columns=feature_parts(process, model.solved, position, unit),
            shares=shares,
            seed_values={seed: model.record.known[seed] for seed in shares},
            is_seed=bool(self.is_seed[position]),
        )

    def to_pandas(self) -> "pd.DataFrame":
        """A table by node: ``value``, ``low``, ``high``, ``seed``, and any display ``label``."""
        return self._table(dict(zip(("value", "low", "high"), self.model.intervals, strict=True)))

    def __repr__(self) -> str:
        return f"<Regression: {len(self):,} nodes, {len(self.model.known.nodes):,} known>"

    def _repr_html_(self) -> str:
        finding, r2, error = self.method["finding"], self.expected_r2, self.typical_error
        sentences = [f"{finding[0].upper()}{finding[1:]}."]
        if r2 is not None and error is not None:
            sentences.append(f"Hidden values: R² {r2:.2f}, typical error {number(error)}.")
        rows = (
            (Name(self._shown(at)), value, *(("known", "") if self.is_seed[at] else ends))
            for at, (value, *ends) in enumerate(self.model.intervals.T)
        )
        table = html_table(("node", "value", "low", "high"), rows, len(self))
        return html_summary(repr(self)[1:-1], sentences, table)

    @classmethod
    def _fit(cls, sources: Sources, known: dict[Hashable, Any], arguments: Arguments) -> Self:
        return cls(ValueModel.fit(sources, Values.of(sources.graph, known), arguments))

    @classmethod
    def _apply(cls, record: Record, sources: Sources, known: dict[Hashable, Any]) -> Self:
        return cls(ValueModel.applied(record, sources, Values.of(sources.graph, known)))

    def _cells(self) -> list[Any]:
        return self.model.intervals[0].tolist()

    def _notes(self, features: Any) -> dict[Hashable, str]:
        return features.notes(*self.model.known, numeric=True)

    def _series(self, row: int, name: str) -> "pd.Series":
        import pandas as pd

        values = frozen(self.model.intervals[row], np.float64)
        return pd.Series(values, self._index, name=name, copy=False)

    @cached_property
    def _tested(self) -> tuple[np.ndarray, np.ndarray]:
        places, intervals = self.model.hidden()
        is_used = self.model.is_used[places]
        return self.model.known.values[places[is_used]], intervals[0, is_used]


def r_squared(known: np.ndarray, predicted: np.ndarray) -> float:
    """The share of the variance that is explained; 1 where all the values are equal."""
    if not (unit := np.ptp(known)):
        return 1.0
    return float(1 - np.square((known - predicted) / unit).mean() / (known / unit).var())
