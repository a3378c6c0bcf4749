"""A graph with node attributes as GraphML or GEXF, for Gephi and Cytoscape."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np

from ..runtime.errors import InputError

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Document(NamedTuple):
    ids: Sequence[str]
    labels: Sequence[str]
    colours: Sequence[str]  # "#rrggbb"
    attributes: Mapping[str, Sequence[Any]]
    edges: tuple[np.ndarray, np.ndarray, np.ndarray]
    directed: bool


def graphml_lines(document: Document) -> Iterator[str]:
    red, green, blue = (
        np.array([_rgb(colour) for colour in document.colours]).reshape(-1, 3).T.tolist()
    )
    drawing = {"label": document.labels, "color": document.colours, "r": red, "g": green, "b": blue}
    columns = _typed_columns({**drawing, **document.attributes})
    ids = list(map(_text, document.ids))
    yield f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    # Gephi knows its drawing attributes by their key ids.
    keys = [title if title in drawing else f"d{at}" for at, (title, _, _) in enumerate(columns)]
    for key, (title, kind, _) in zip(keys, columns, strict=True):
        kind = "int" if key in "rgb" else kind
        yield f'<key id="{key}" for="node" attr.name="{title}" attr.type="{kind}"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield f'<graph edgedefault="{_direction(document)}">\n'
    for name, *cells in zip(ids, *(cells for _, _, cells in columns), strict=True):
        data = "".join(
            f'<data key="{key}">{cell}</data>'
            for key, cell in zip(keys, cells, strict=True)
            if cell is not None
        )
        yield f'<node id="{name}">{data}</node>\n'
    for u, v, weight in _edges(document):
        yield (
            f'<edge source="{ids[u]}" target="{ids[v]}"><data key="weight">{weight}</data></edge>\n'
        )
    yield "</graph>\n</graphml>\n"


def gexf_lines(document: Document) -> Iterator[str]:
    """Version 1.2, which both Gephi and NetworkX read."""
    columns, ids = _typed_columns(document.attributes), list(map(_text, document.ids))
    space = "http://www.gexf.net/1.2draft"
    yield f'{_DECLARATION}<gexf xmlns="{space}" xmlns:viz="{space}/viz" version="1.2">\n'
    yield f'<graph defaultedgetype="{_direction(document)}" mode="static">\n'
    yield '<attributes class="node">\n'
    for at, (title, kind, _) in enumerate(columns):
        yield f'<attribute id="{at}" title="{title}" type="{kind}"/>\n'
    yield "</attributes>\n<nodes>\n"
    rows = zip(
        ids, document.labels, document.colours, *(cells for _, _, cells in columns), strict=True
    )
    for name, label, colour, *cells in rows:
        values = "".join(
            f'<attvalue for="{at}" value="{cell}"/>'
            for at, cell in enumerate(cells)
            if cell is not None
        )
        paint = '<viz:color r="{}" g="{}" b="{}"/>'.format(*_rgb(colour))
        yield f'<node id="{name}" label="{_text(label)}">'
        yield f"<attvalues>{values}</attvalues>{paint}</node>\n"
    yield "</nodes>\n<edges>\n"
    for at, (u, v, weight) in enumerate(_edges(document)):
        yield f'<edge id="{at}" source="{ids[u]}" target="{ids[v]}" weight="{weight}"/>\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def _direction(document: Document) -> str:
    return "directed" if document.directed else "undirected"


def _edges(document: Document) -> Iterator[tuple[int, int, float]]:
    for start in range(0, len(document.edges[0]), 2**16):
        yield from zip(
            *(column[start : start + 2**16].tolist() for column in document.edges), strict=True
        )


def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def _typed_columns(attributes: Mapping[str, Sequence[Any]]) -> list[tuple[str, str, list[Any]]]:
    """Each attribute's title, its XML type, and its cells ready to write."""
    columns = []
    for title, values in attributes.items():
        values = [value.item() if isinstance(value, np.generic) else value for value in values]
        types = set(map(type, values)) - {type(None)}
        kind = {(bool,): "boolean", (int,): "long"}.get(tuple(types), "string")  # type: ignore[arg-type]
        kind = "double" if float in types and types <= {int, float} else kind
        write: Any = {"string": _text, "boolean": lambda value: str(value).lower()}.get(
            kind, _number
        )
        columns.append(
            (_text(title), kind, [None if value is None else write(value) for value in values])
        )
    return columns


def _number(value: float) -> str:
    return str(value).replace("nan", "NaN").replace("inf", "Infinity")


def _text(value: Any) -> str:
    text = str(value)
    if text.isalnum():
        return text
    if _NOT_XML.search(text):
        raise InputError(
            f"{text[:80]!r} has a control character that XML cannot hold; use CSV or Parquet"
        )
    return escape(text, _ENTITIES)
