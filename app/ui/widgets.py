"""Tables of nodes, the card and a list to choose from, for any panel."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..model import listing
from ..model.analysis import Analysis
from ..model.labelling import SOUGHT
from ..model.listing import Column, Place
from .binding import current_session
from .components import mount


def node_table(
    analysis: Analysis,
    key: str,
    positions: Any,
    columns: Sequence[Column],
    *,
    about: object = None,
    is_list: bool = False,
    sorted_by: str = "",
) -> None:
    """A sortable table in which a click on a row selects that node.

    The table goes back to its top when what it is `about` changes. One that `is_list` to work
    through takes the height that its panel has left, and a click on it keeps the panel open.
    `sorted_by` is a column's title, after a minus sign if the order is falling.
    """
    screen = current_session().screen
    key = f"{key} {analysis.job}"
    about = analysis.dataset.key, analysis.asked.kind, about
    place = screen.places.setdefault(key, Place(about, sorted_by.lstrip("-"), sorted_by[:1] == "-"))
    if place.about != about:
        place.about = about
        place.search(place.query if is_list else "")
    data = listing.page(analysis, positions, columns, place) | {
        "table": key,
        "about": f"{screen.key} {about}",
        "graph": analysis.dataset.key,
        "selected": screen.selection[0] if len(screen.selection) == 1 else None,
        "classes": analysis.work.listed_classes(),
        "isList": is_list,
    }
    mount("table", f"table {key}", data)


def card(selected: Sequence[int], *, is_brief: bool = False) -> None:
    """Give the card its place. A brief one leaves room for the list above it."""
    mount("cardSlot", "card slot", {"about": hash(tuple(selected)), "isBrief": is_brief})


def dropdown(label: str, options: Mapping[str, str], choice: str = "") -> str:
    """The key of the chosen option, which is remembered under `choice`, or else under `label`.

    Unlike Streamlit's own, its list shows long names whole.
    """
    choices, choice = current_session().screen.choices, choice or label
    if choices.get(choice) not in options:
        choices[choice] = next(iter(options))
    data = {"label": label, "choice": choice, "options": list(options.items())}
    mount("dropdown", label, data | {"chosen": choices[choice]})
    return choices[choice]


def sought(analysis: Analysis, label: str) -> str:
    """The name of the one class or label that the person is after, and a list to choose it from."""
    names = {analysis.work.class_ids[name]: name for name in analysis.class_names}
    return names[dropdown(label, names, SOUGHT)]
