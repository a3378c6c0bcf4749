"""What `evaluate` returns for a method that gives every node a class."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...runtime.display import Name, Share, html_summary, html_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` returns. It prints as a summary.

    Attributes
    ----------
    expected_accuracy : float
        The share of the unlabelled nodes that should be right. Those that no label reaches count
        as wrong. For `classify` it is the prediction's own.
    interval : tuple
        A 90% interval for that share.
    unseen_share : float
        The share of the unlabelled nodes that may be in classes with no label yet.
    new_classes : str or None
        A sentence that says so, while the labels still bring new classes.
    accuracy : float
        The share of the tested labels that were right when hidden. One left unreachable counts
        as wrong.
    auc : float
        The area under the ROC curve, each class against the rest, averaged over classes.
    class_shares : dict
        Class → its share of the graph, as given or estimated.
    precision, recall, average_precision : dict
        By tested class. Both precisions are for `class_shares`, and not for the labels' shares.
        Precision is 0 for a class that is never predicted. From a handful of labels, the average
        precision of a near-perfect ranking comes out low.
    confusion : pandas.DataFrame
        Counts, with a row for each given class and a column for each predicted one. A last
        column, None, appears if some node was unreachable.
    predicted : dict
        The class that each tested node got while its own label was hidden.
    untested : tuple
        The classes of which no label was hidden, as a single one cannot be.
    untested_seeds : dict
        Why a label could not be tested → how many.
    """

    expected_accuracy: float
    interval: tuple[float, float]
    unseen_share: float
    new_classes: str | None
    accuracy: float
    auc: float
    class_shares: dict[Hashable, float]
    precision: dict[Hashable, float]
    recall: dict[Hashable, float]
    average_precision: dict[Hashable, float]
    confusion: "pd.DataFrame"
    predicted: dict[Hashable, Any]
    untested: tuple[Hashable, ...]
    untested_seeds: dict[str, int]

    def __repr__(self) -> str:
        rows = (
            f"{share:6.1%} {precision:10.1%} {recall:7.1%} {average:18.1%}  {label}"
            for label, share, precision, recall, average in self._by_class()
        )
        header = " share  precision  recall  average precision  class"
        return "\n".join([*self._findings(), header, *rows, *self._omissions()])

    def _repr_html_(self) -> str:
        header = "class", "share", "precision", "recall", "average precision"
        rows = ((Name(label), *map(Share, shares)) for label, *shares in self._by_class())
        lines = (line[0].upper() + line[1:] for line in self._findings() + self._omissions())
        return html_summary("Evaluation", lines, html_table(header, rows, len(self.recall)))

    def _findings(self) -> list[str]:
        low, high = self.interval
        return [
            f"expected accuracy {self.expected_accuracy:.1%} on unlabelled nodes "
            f"(90% interval {low:.1%} to {high:.1%})",
            *([self.new_classes] if self.new_classes else []),
            f"accuracy {self.accuracy:.1%} and AUC {self.auc:.3f} on {len(self.predicted):,} "
            "labels, each hidden in turn",
        ]

    def _by_class(self) -> list[tuple[Hashable, float, float, float, float]]:
        return [
            (k, self.class_shares[k], self.precision[k], self.recall[k], self.average_precision[k])
            for k in self.recall
        ]

    def _omissions(self) -> list[str]:
        lines = [f"{count:,} not tested: {why}" for why, count in self.untested_seeds.items()]
        if self.untested:
            lines.append(f"too few labels to test: {', '.join(map(str, self.untested))}")
        return lines
