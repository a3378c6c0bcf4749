"""What a user may know besides the labels: another model's probabilities, and class shares."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ...graph import PreparedGraph
from ...labels import Seeds
from ...runtime.errors import InputError, Option

_ROUNDING = 0.02  # shares and probabilities are often written with two digits


class OtherModel:
    """The `prior` argument: a probability for each node and class."""

    def __init__(self, graph: PreparedGraph, table: Any) -> None:
        if not hasattr(table, "columns"):
            raise InputError(
                "prior must be a DataFrame with a row for each node and a column for each class, "
                f"not {type(table).__name__}"
            )
        from ...features.rows import in_node_order

        table = in_node_order(graph, table, "prior")
        self.matched: str = table.attrs["matched"]
        try:
            values = table.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"prior must hold only probabilities: {error}") from None
        self._columns, self._values = list(table.columns), np.nan_to_num(values, posinf=2)
        if (bad := (self._values < 0) | (self._values > 1 + _ROUNDING)).any():
            row, column = np.argwhere(bad)[0]
            raise InputError(
                f"prior gives node {graph.nodes[row]!r} the probability {values[row, column]:g} "
                f"of {self._columns[column]!r}, which is not from 0 to 1"
            )
        self.has_row = ~np.isnan(values).all(axis=1)

    def for_classes(self, classes: tuple[Hashable, ...]) -> np.ndarray:
        """Nodes × classes. Classes with no column share what the others leave."""
        places = _places(self._columns, classes, "prior")
        table = np.zeros((len(self._values), len(classes)))
        rest = np.maximum(1 - self._values.sum(axis=1, keepdims=True), 0)
        table[:] = rest / max(len(classes) - len(places), 1)
        table[:, places] = self._values
        table[~self.has_row] = 1
        return table / np.maximum(table.sum(axis=1, keepdims=True), 1e-30)


def checked_shares(class_shares: Any) -> dict[Hashable, float]:
    if class_shares is None:
        return {}
    if not hasattr(class_shares, "items"):
        raise InputError(f"class_shares must map classes to shares, not {class_shares!r}")
    for label, share in class_shares.items():
        if not isinstance(share, Real) or not 0 < float(share) < 1:
            raise InputError(
                Option("class_shares"),
                f" gives {label!r} the share {share!r}, which is not between 0 and 1",
            )
    return {label: float(share) for label, share in class_shares.items()}


def shares_of_unlabelled(
    class_shares: Mapping[Hashable, float], seeds: Seeds, n_nodes: int
) -> np.ndarray | None:
    """Each class's share of the nodes that are left, or NaN where `class_shares` is silent."""
    if not class_shares:
        return None
    shares = np.full(len(seeds.classes), np.nan)
    shares[_places(list(class_shares), seeds.classes, "class_shares")] = list(class_shares.values())
    total = np.nansum(shares)
    if total >= 1 if np.isnan(shares).any() else abs(total - 1) > _ROUNDING:
        raise InputError(
            f"the class shares add up to {total:g}; those of all classes must add up to 1"
        )
    left = np.maximum(shares * n_nodes - np.bincount(seeds.labels), 0.5)
    return left / max(n_nodes - len(seeds.nodes), np.nansum(left) + np.isnan(shares).sum())


def _places(names: list[Hashable], classes: tuple[Hashable, ...], what: str) -> list[int]:
    """Where each name is in `classes`. Classes read from a file are text, so 1 may be "1"."""
    place = {str(label): k for k, label in enumerate(classes)} | {
        label: k for k, label in enumerate(classes)
    }
    places = [place.get(name, place.get(str(name), -1)) for name in names]
    if -1 in places:
        known = ", ".join(map(repr, classes[:12]))
        raise InputError(
            f"{what} has the class {names[places.index(-1)]!r}, but no node is labelled so "
            f"(classes: {known}); label one, or leave that class out"
        )
    if len(set(places)) < len(places):
        raise InputError(f"{what} names a class twice")
    return places
