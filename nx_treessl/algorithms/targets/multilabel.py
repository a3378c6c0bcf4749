"""`classify_multilabel`: a set of labels for each node."""

from collections.abc import Hashable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import scipy.sparse as sp

from ...linalg.csr import frozen
from ...runtime.checks import RandomSeed, check_number
from ...runtime.display import Name, html_summary, html_table
from ...runtime.errors import InputError
from .explanation import LabelExplanation, feature_parts, strongest_first
from .known import LabelSets, as_sets, read_label_sets
from .label_sets import LabelModel
from .record import Arguments, Record, read_call
from .result import Result
from .views.sources import Sources

if TYPE_CHECKING:
    import pandas as pd


def classify_multilabel(
    G: Any,
    labels: Any,
    *,
    features: Any = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> "MultilabelPrediction":
    """Give every node a probability for each label, and a set of labels. Nothing needs tuning.

    Each label is scored by the Gaussian process of `regress`, with one set of weights for all of
    them, so that a rare label profits from what the common ones show. One logistic regression,
    fitted to the known nodes while each is hidden, turns the scores into probabilities.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities. Give several networks as relations, with `from_tables`.
    labels : mapping, pandas Series, table or str
        Node → a collection of labels, or the name of a node attribute, or a table of pairs, of
        lists or of 0/1 columns. A node that is listed has those labels and probably no others;
        with an empty collection it has none. The nodes that are not listed are unknown.
    features : DataFrame, array, sparse array, list of str, True or mapping, optional
        What is known of the nodes, as for `classify`.
    kind : str, optional
        The kind of node to label, in a graph that has several. By default that of the labels.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes which known nodes are hidden, where they are many.

    Returns
    -------
    MultilabelPrediction
        A mapping of node → frozenset of labels.

    Raises
    ------
    InputError
        If no node has a label, or an argument cannot be used.

    See Also
    --------
    classify : For one class for each node.
    rank_similar : For the examples of just one label.

    Examples
    --------
    >>> known = {0: {"Mr. Hi", "leader"}, 1: {"Mr. Hi"}, 32: {"Officer"}, 33: {"Officer", "leader"}}
    >>> result = ts.classify_multilabel(nx.karate_club_graph(), known, seed=0)
    >>> "Mr. Hi" in result[3], "Officer" in result[3]
    (True, False)
    """
    call = read_call(G, labels, read_label_sets, features, kind, weight, seed)
    return MultilabelPrediction._fit(*call)


class MultilabelPrediction(Result):
    """A read-only mapping of node → frozenset of labels, from `classify_multilabel`.

    Attributes
    ----------
    graph : PreparedGraph
        The graph, or its nodes of the kind that was asked about.
    labels : tuple
        The labels, sorted.
    scores : ndarray
        The probabilities, nodes × labels. At a known node they are 0 or 1.
    threshold : float
        A node's set has the labels with this probability or more. It is where the sets' expected
        F1 is highest, so it is lower where the labels are hard to tell, and at most 0.5.
    is_seed : ndarray
        Whether each node's labels were given.
    """

    model: LabelModel
    _name, _subject = "classify_multilabel", "a node's labels go"
    _read = staticmethod(read_label_sets)

    def __init__(self, model: LabelModel) -> None:
        super().__init__(model)
        self.labels, self.threshold = model.known.labels, model.link.threshold
        self.scores = frozen(model.probabilities, np.float32)

    @property
    def probabilities(self) -> "pd.DataFrame":
        """`scores` as a read-only DataFrame, of nodes × labels."""
        import pandas as pd

        columns = pd.Index(self.labels, object, tupleize_cols=False)
        return pd.DataFrame(self.scores, self._index, columns, copy=False)

    @cached_property
    def members(self) -> np.ndarray:
        """The sets, as an array of nodes × labels of booleans."""
        return frozen(self.scores >= self.threshold, bool)

    def ranking(self, label: Hashable, n: int | None = None) -> "pd.DataFrame":
        """The unknown nodes most likely to have one label, best first: a list to review.

        Parameters
        ----------
        label : label
            The label to look for.
        n : int, optional
            Keep only this many.

        Returns
        -------
        pandas.DataFrame
            By node: its ``probability``, and the ``expected_precision`` of the list down to it.
        """
        rows = np.flatnonzero(~self.is_seed)
        return self._ranked(rows, self.scores[rows, self._column(label)].astype(np.float64), n)

    def explain(self, node: Hashable, label: Hashable = None) -> LabelExplanation:
        """Say why `node` has a label, or lacks it.

        Parameters
        ----------
        node : node
            Any node of the result.
        label : label, optional
            By default its likeliest.
        """
        position, model = self.graph.position(node), self.model
        chances = self.scores[position]
        falling = np.argsort(-chances, kind="stable")
        column = int(falling[0]) if label is None else self._column(label)
        evidence, unit = model.log_odds(position, column)
        return LabelExplanation(
            self.nodes[position],
            labels=frozenset(self.labels[at] for at in np.flatnonzero(chances >= self.threshold)),
            label=self.labels[column],
            probability=float(chances[column]),
            scores={self.labels[at]: float(chances[at]) for at in falling},
            evidence=strongest_first(evidence),
            columns=feature_parts(model.process, model.solved[:, [column]], position, unit),
            shares=self._influence(position, model.known.members[:, [column]].nonzero()[0]),
            is_seed=bool(self.is_seed[position]),
        )

    def to_pandas(self, scores: bool = False) -> "pd.DataFrame":
        """A wide table by node: ``labels``, likeliest first, ``seed``, and any display ``label``.

        Parameters
        ----------
        scores : bool
            Add a column of probabilities for each label, named by the label. A label whose name is
            taken by another column gets ``score_`` before it.
        """
        rows, columns = self._pairs(self.threshold)
        items = list(map(self.labels.__getitem__, columns.tolist()))
        ends = np.searchsorted(rows, np.arange(len(self) + 1)).tolist()
        cells = (tuple(items[start:stop]) for start, stop in pairwise(ends))
        table = self._table({"labels": np.fromiter(cells, object, len(self))})
        return self._with_scores(table, self.scores, self.labels) if scores else table

    def to_pairs(self, at_least: float | None = None) -> "pd.DataFrame":
        """A long table, with a row for each ``node`` and ``label``: ``probability`` and ``seed``.

        Parameters
        ----------
        at_least : float, optional
            The least probability of a row. By default `threshold`, which gives the sets.
        """
        import pandas as pd

        least = self.threshold if at_least is None else check_number("at_least", at_least)
        rows, columns = self._pairs(least)
        return pd.DataFrame(
            {
                "node": self._index[rows],
                "label": np.fromiter(self.labels, object, len(self.labels))[columns],
                "probability": self.scores[rows, columns].astype(np.float64),
                "seed": self.is_seed[rows],
            }
        )

    def __repr__(self) -> str:
        return (
            f"<MultilabelPrediction: {len(self):,} nodes, {len(self.labels):,} labels, "
            f"{len(self.model.known.nodes):,} known>"
        )

    def _repr_html_(self) -> str:
        finding, known = self.method["finding"], self.model.known.members.sum(axis=0)
        sizes = self.members.sum(axis=0)
        by_label = ((Name(self.labels[at]), sizes[at], int(known[at])) for at in np.argsort(-sizes))
        by_node = (
            (Name(self._shown(at)), ", ".join(str(self.labels[k]) for k in np.flatnonzero(row)))
            for at, row in enumerate(self.members)
        )
        return html_summary(
            repr(self)[1:-1],
            [f"{finding[0].upper()}{finding[1:]}."],
            html_table(("label", "nodes", "known"), by_label, len(self.labels)),
            html_table(("node", "labels"), by_node, len(self)),
        )

    @classmethod
    def _fit(cls, sources: Sources, known: dict[Hashable, Any], arguments: Arguments) -> Self:
        return cls(LabelModel.fit(sources, LabelSets.of(sources.graph, known), arguments))

    @classmethod
    def _apply(cls, record: Record, sources: Sources, known: dict[Hashable, Any]) -> Self:
        sets = LabelSets.of(sources.graph, known, record.likelihood.labels)
        return cls(LabelModel.applied(record, sources, sets))

    def _cells(self) -> list[Any]:
        return as_sets(sp.csr_array(self.members), self.labels)

    def _column(self, label: Hashable) -> int:
        if label not in self.labels:
            known = ", ".join(map(repr, self.labels[:12])) + ", …" * (len(self.labels) > 12)
            raise InputError(f"{label!r} is not one of the labels: {known}")
        return self.labels.index(label)

    def _pairs(self, least: float) -> tuple[np.ndarray, np.ndarray]:
        """The cells with that probability or more: by node, and then the likeliest first."""
        rows, columns = np.nonzero(self.scores >= least)
        order = np.lexsort((-self.scores[rows, columns], rows))
        return rows[order], columns[order]
