"""What web/card.js shows: who is selected and what class they have, and the means to label them."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from .analysis import Analysis
from .colouring import NO_PATH
from .labelling import Labelling
from .listing import NO_CLASS
from .text import counted, natural_key, percent, shortened

_LIKELIEST = 3  # classes that get a button, of those that have no key
_MOST_ATTRIBUTES = 200
_LONGEST_VALUE = 500  # letters, of a vector or a list; a text is shown whole


class Verdict(NamedTuple):
    """A line that reads: a swatch, `name` in bold, and `text`."""

    text: str
    name: str = ""
    colour: str | None = ""  # None: a hollow swatch


def card_data(labelling: Labelling, analysis: Analysis) -> dict[str, Any]:
    selected = labelling.selected(analysis)
    given = {analysis.seeds.get(at) for at in selected}
    classes = _likeliest_first(analysis, selected)
    keyless = [known for known in classes if not known["key"]]
    keyed = sorted((known for known in classes if known["key"]), key=_button_order(classes))
    return {
        "graph": analysis.dataset.key,
        "positions": selected,
        "isWalking": labelling.screen.is_walking,
        "classes": classes,
        "buttons": keyed + keyless[:_LIKELIEST],
        "given": [analysis.work.class_ids[k] for k in given if k and len(given) == 1],
        "hasLabel": any(given),
    } | (_about(analysis, selected) if selected else {})


def _button_order(classes: list[dict[str, Any]]) -> Any:
    """As on the keyboard, unless 0 is the key of a class that is named by it."""
    is_first = any(known["key"] == "0" and known["name"].endswith("0") for known in classes)
    return lambda known: int(known["key"]) or (0 if is_first else 10)


def _likeliest_first(analysis: Analysis, selected: list[int]) -> list[dict[str, Any]]:
    work, scores = analysis.work, {}
    if selected and analysis.is_classified:
        found = analysis.prediction
        scores = dict(zip(found.classes, found.scores[selected].sum(axis=0), strict=True))
    return sorted(
        work.listed_classes(), key=lambda k: (-scores.get(k["name"], 0), natural_key(k["name"]))
    )


def _about(analysis: Analysis, selected: list[int]) -> dict[str, Any]:
    about: dict[str, Any] = {"title": counted(len(selected), "node")}
    if len(selected) == 1:
        ((own_id, name),) = analysis.names.nodes(selected)
        about = {"title": name, "aside": "" if own_id == name else shortened(own_id)}
        about["attributes"] = _attributes(analysis, *selected)
    with suppress(Exception):  # the canvas says why the method failed, and a label may mend it
        verdict = (
            _verdict(analysis, *selected) if len(selected) == 1 else _mixture(analysis, selected)
        )
        about["verdict"] = verdict._asdict()
    return about


def _verdict(analysis: Analysis, position: int) -> Verdict:
    node = analysis.graph.nodes[position]
    if (name := analysis.seeds.get(position)) is not None:
        return Verdict(", a seed", name, analysis.work.colours[name])
    if (found := analysis.colouring) is None:
        likeness = analysis.likeness(next(iter(analysis.seeds.values())))
        if node in likeness:
            return Verdict(f"Likeness to the seeds: {likeness[node]:.3g}")
    if found is None or not found.has_class[position]:
        return Verdict(f"No class: {found.why_none if found else NO_PATH}", colour=None)
    name, colour = found.legend[found.labels([position])[0]]
    confidence = found.confidence[position]
    if not analysis.seeds:
        return Verdict("", f"Community {name}", colour)
    if node in found.prediction.tied:
        basis = "tied with another class"
    elif analysis.work.choice().method.gives_probabilities:
        basis = f"{percent(min(confidence, 0.99))} likely"
    else:
        basis = f"with a lead of {confidence:.2f}"
    return Verdict(f", {basis}", name, colour)


def _mixture(analysis: Analysis, selected: list[int]) -> Verdict:
    text = f"{counted(sum(at in analysis.seeds for at in selected), 'seed')} among them."
    if (found := analysis.colouring) is not None:
        ((label, count),) = Counter(found.labels(selected)).most_common(1)
        text = f"{count:,} in “{found.legend.get(label, NO_CLASS)[0]}” now, and {text}"
    return Verdict(text)


def _attributes(analysis: Analysis, position: int) -> list[tuple[str, str]]:
    """What is known of a node but its name, the texts first."""
    columns = analysis.dataset.columns
    titles = dict.fromkeys([*analysis.dataset.text_columns, *columns])
    cells = ((title, columns[title][position]) for title in titles if title != analysis.name_column)
    known = ((title, _as_text(cell)) for title, cell in cells if cell is not None)
    shown = (pair for pair in known if pair[1])
    listed = list(islice(shown, _MOST_ATTRIBUTES))
    others = sum(1 for _ in shown)
    return [*listed, ("…", f"and {others:,} more")] if others else listed


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:.12g}" if isinstance(cell, float) else shortened(str(cell), _LONGEST_VALUE)
