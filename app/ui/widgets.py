"""Tables of nodes, the class picker and a list of classes, for any panel."""

import re
from collections.abc import Sequence
from typing import Any

from ..model import listing
from ..model.analysis import Analysis
from ..model.listing import Column, Place
from ..model.text import natural_key
from .binding import current_session
from .components import mount

_KEYS = "1234567890"
_LIKELIEST = 5  # classes that get a button when there are more than keys


def node_table(
    analysis: Analysis,
    key: str,
    positions: Any,
    columns: Sequence[Column],
    *,
    about: object = None,
    is_list: bool = False,
    sorted_by: str | None = None,
) -> None:
    """A sortable table in which a click on a row selects that node.

    The table goes back to its top when what it is `about` changes. One that `is_list` to work
    through takes the height that its panel has left, and a click on it keeps the panel open.
    """
    screen = current_session().screen
    place = screen.places.setdefault(key, Place(sorted_by))
    if screen.choices.setdefault(f"{key} about", about) != about:
        screen.choices[f"{key} about"] = about
        place = screen.places[key] = place._replace(page=0)
    data = listing.page(analysis.names, positions, columns, place) | {
        "table": key,
        "about": f"{screen.key} {about}",
        "graph": analysis.dataset.key,
        "selected": screen.selection[0] if len(screen.selection) == 1 else None,
        "classes": _classes(analysis),
        "isList": is_list,
    }
    mount("table", f"table {key}", data)


def class_picker(analysis: Analysis, positions: list[int]) -> None:
    """Buttons, number keys and a box to type in, which label the nodes at `positions`."""
    classes = _classes(analysis)
    offered = classes if len(classes) <= len(_KEYS) else _likeliest(analysis, classes, positions)
    given = {analysis.seeds.get(at) for at in positions}
    data = {
        "graph": analysis.dataset.key,
        "positions": positions,
        "classes": sorted(classes, key=lambda known: natural_key(known["name"])),
        "buttons": [
            known | {"key": key} for known, key in zip(offered, _keys(offered), strict=True)
        ],
        "given": next(iter(given)) if len(given) == 1 else None,
        "hasLabel": given != {None},
        "isWalking": current_session().screen.is_walking,
    }
    mount("picker", "picker", data)


def _classes(analysis: Analysis) -> list[dict[str, Any]]:
    work = analysis.work
    return [{"id": key, **work.classes[key]} for key in work.class_ids.values()]


def _likeliest(
    analysis: Analysis, classes: list[dict[str, Any]], positions: list[int]
) -> list[dict[str, Any]]:
    if not analysis.is_classified:
        return classes[:_LIKELIEST]
    found = analysis.prediction
    scores = dict(zip(found.classes, found.scores[positions].sum(axis=0), strict=True))
    return sorted(classes, key=lambda known: -scores.get(known["name"], 0))[:_LIKELIEST]


def _keys(classes: list[dict[str, Any]]) -> Sequence[str]:
    """1, 2, 3 and so on, unless the names have digits of their own, as "digit 7" has."""
    own = [re.fullmatch(r"\D*([0-9])", known["name"]) for known in classes]
    digits = [match[1] for match in own if match]
    return digits if len(set(digits)) == len(classes) else _KEYS[: len(classes)]


def dropdown(label: str, options: Sequence[str]) -> str:
    """The chosen option. Unlike Streamlit's own, its list shows long names whole."""
    chosen = current_session().screen.choices.get(label)
    chosen = str(chosen) if chosen in options else options[0]
    mount("dropdown", label, {"label": label, "options": options, "chosen": chosen})
    return chosen
