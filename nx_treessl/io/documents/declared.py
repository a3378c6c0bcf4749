"""What an XML file says of its own values and nodes, beyond plain attributes."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...convert.edge_list import EdgeList
from ...convert.kinds import MOST_KINDS
from ...kinds.names import NODE_KIND, NodesByKind
from ...kinds.relation import EDGE_KIND

_INTEGER_ID = "integer_id"


class DeclaredText(str):
    """A GEXF list or big number. It stays the text that it was, and is written with its type."""

    xml_type: str

    @classmethod
    def of(cls, text: str, xml_type: str) -> "DeclaredText":
        declared = cls(text)
        declared.xml_type = xml_type
        return declared


def kind_columns(nodes: Sequence[Hashable]) -> dict[str, Sequence[Any]]:
    """The attributes from which `with_declared_kinds` gets back the pairs ``(kind, id)``."""
    if not isinstance(nodes, NodesByKind):
        return {}
    pairs: list[Any] = list(nodes)
    integers = [id if type(id) is int and abs(id) < 2**63 else None for _, id in pairs]
    columns: dict[str, Sequence[Any]] = {NODE_KIND: [kind for kind, _ in pairs]}
    return columns | ({_INTEGER_ID: integers} if set(integers) != {None} else {})


def with_declared_kinds(edges: EdgeList) -> EdgeList:
    """With the kinds of a file that we wrote, in which a node's id is such as "account 17"."""
    relations = set(edges.attributes.get(EDGE_KIND, [None]))
    if None not in relations and len(relations) <= MOST_KINDS:
        edges = replace(edges, edge_kind=EDGE_KIND)
    names, attributes = edges.nodes.names, dict(edges.nodes.attributes)
    column, integers = attributes.pop(NODE_KIND, ()), attributes.pop(_INTEGER_ID, None)
    kinds = {kind: at for at, kind in enumerate(dict.fromkeys(column))}
    ids: list[Any] = [str(n).removeprefix(f"{k} ") for n, k in zip(names, column, strict=False)]
    if not 0 < len(kinds) <= MOST_KINDS or any(map(str.__eq__, ids, names)):
        return edges
    if integers is not None:
        ids = [
            n if n is not None and str(n) == text else text
            for text, n in zip(ids, integers, strict=True)
        ]
    pairs = NodesByKind.of(list(kinds), np.array([kinds[kind] for kind in column]), ids)
    return replace(edges, nodes=edges.nodes._replace(names=pairs, attributes=attributes))
