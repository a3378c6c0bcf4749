"""What web/card.js shows: who is selected and what class they have, and the means to label them."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from .analysis import Analysis
from .colouring import NO_PATH
from .labelling import Labelling
from .listing import NO_CLASS
from .text import counted, natural_key, number_text, percent, seed_text, shortened

_LIKELIEST = 3  # classes that get a button, of those that have no key
_MOST_ATTRIBUTES = 200
_LONGEST_VALUE = 500  # letters, of a vector or a list; a text is shown whole


class Verdict(NamedTuple):
    """A line that reads: a swatch, `name` in bold, and `text`."""

    text: str
    name: str = ""
    colour: str | None = ""  # None: a hollow swatch


def card_data(labelling: Labelling, analysis: Analysis) -> dict[str, Any]:
    selected, sought = labelling.selected(analysis), labelling.screen.shown(analysis).label
    asked = [at for at in selected if analysis.places[at] >= 0]
    classes = _likeliest_first(analysis, asked) if analysis.job != "numbers" else []
    given = [known for known in classes if _all_have(analysis, asked, known["name"])]
    keyed = sorted((known for known in classes if known["key"]), key=_button_order(classes))
    keyless = [
        known
        for rank, known in enumerate(known for known in classes if not known["key"])
        if rank < _LIKELIEST or known in given or known["name"] == sought
    ]
    return {
        "graph": analysis.dataset.key,
        "positions": selected,
        "job": analysis.job,
        "isWalking": labelling.screen.is_walking,
        "isAsked": bool(asked),
        "classes": classes,
        "buttons": keyed + keyless,
        "given": [known["id"] for known in given],
        "hasLabel": any(at in analysis.seeds for at in asked),
    } | (_about(analysis, selected) if selected else {})


def _all_have(analysis: Analysis, positions: list[int], name: str) -> bool:
    given = (analysis.seeds.get(at) for at in positions)
    return bool(positions) and all(
        name in k if isinstance(k, frozenset) else name == k for k in given
    )


def _button_order(classes: list[dict[str, Any]]) -> Any:
    """As on the keyboard, unless 0 is the key of a class that is named by it."""
    is_first = any(known["key"] == "0" and known["name"].endswith("0") for known in classes)
    return lambda known: int(known["key"]) or (0 if is_first else 10)


def _likeliest_first(analysis: Analysis, selected: list[int]) -> list[dict[str, Any]]:
    work, scores = analysis.work, {}
    if selected and analysis.is_classified:
        found = analysis.prediction
        names = found.labels if analysis.job == "labels" else found.classes
        scores = dict(zip(names, found.scores[analysis.places[selected]].sum(axis=0), strict=True))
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
    if analysis.places[position] < 0:
        return Verdict(f"Only nodes of the kind “{analysis.asked.kind}” are being labelled.")
    if (known := analysis.seeds.get(position)) is not None:
        return Verdict(", a seed", seed_text(known), analysis.work.colours.get(known, ""))
    if analysis.job == "classes":
        return _class(analysis, position)
    if not analysis.can_predict:
        return Verdict("Nothing is predicted until two seeds differ.")
    found, at = analysis.prediction, analysis.places[position]
    if analysis.job == "numbers":
        value, low, high = (number_text(k.iloc[at]) for k in (found.value, found.low, found.high))
        return Verdict(f", likely {low} to {high}", value)
    chances = dict(zip(found.labels, found.scores[at].tolist(), strict=True))
    labels = sorted(found[analysis.node(position)], key=lambda label: -chances[label])
    listed = ", ".join(f"{label} ({percent(min(chances[label], 0.99))})" for label in labels)
    return Verdict(f"Predicted: {listed or 'no labels'}")


def _class(analysis: Analysis, position: int) -> Verdict:
    node = analysis.node(position)
    if (found := analysis.colouring) is None:
        likeness = analysis.likeness(*analysis.class_names)
        if node in likeness:
            return Verdict(f"Likeness to the seeds: {likeness[node]:.3g}")
    if found is None or found.class_index[position] < 0:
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
