"""The widget: events come from its views, and what each should show goes back."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

import anywidget
import traitlets

import nx_treessl as ts

from ..assets import labelling_assets
from ..model.card import card_data
from ..model.labelling import EVENTS, cause_of
from ..model.stage import Sent, stage_data
from ..model.text import counted, percent
from .labelling import InMemory


def _web_file(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")


@cache
def _page() -> str:
    script, style = labelling_assets()
    script = f"{script}\n{_web_file('bench.js')}".replace("</script", "<\\/script")
    return Template(_web_file("page.html")).substitute(script=script, style=style)


@dataclass
class _View:
    """One place where the widget is shown."""

    received: int = 0  # the number of its last event
    sent: Sent = field(default_factory=dict)


class LabelWidget(anywidget.AnyWidget):
    """What `label` returns."""

    _esm = _web_file("frame.js")
    page = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, graph: ts.PreparedGraph, labels: Mapping[Hashable, Hashable], features: Any
    ) -> None:
        self._labelling = InMemory(graph, labels, features)
        self._labelling.walk()
        # The first suggestion uses the features, so a bad table raises in the caller's cell.
        self._labelling.selected(self._labelling.analyse())
        self._views: dict[str, _View] = {}
        super().__init__(page=_page())
        self.on_msg(lambda _, message, __: self.receive(message))

    @property
    def labels(self) -> dict[Hashable, Hashable]:
        """Node → class, as they stand."""
        return self._labelling.labels

    @property
    def prediction(self) -> ts.Prediction | None:
        """What `classify` makes of the labels, or None until there are two classes."""
        return self._labelling.prediction

    def __repr__(self) -> str:
        return f"<Labelling widget: {counted(len(self.labels), 'label')}>"

    def receive(self, message: Mapping[str, Any]) -> None:
        """Run a view's new events, and bring every view up to date. No events mean that it went."""
        if "events" not in message:
            self._views.pop(message["view"], None)
            return
        view = self._views.setdefault(message["view"], _View())
        for number, name, values in message["events"]:
            if number > view.received:
                view.received = number
                self._run(view, name, values)
        for key, each in self._views.items():
            self.send({"view": key, "widgets": self._widgets(each)})

    def _run(self, view: _View, name: str, values: list[Any]) -> None:
        if name == "lacksDrawing":
            view.sent = {}
            return
        try:
            getattr(self._labelling, EVENTS[name])(*values)
        except Exception as error:  # a notebook shows nobody what a message's handler raises
            self._labelling.problem = cause_of(error, {})

    def _widgets(self, view: _View) -> list[dict[str, Any]]:
        labelling, analysis = self._labelling, self._labelling.analyse()
        stage, view.sent = stage_data(labelling, analysis, view.sent)
        shown = {"stage": stage, "card": card_data(labelling, analysis), "bar": self._bar()}
        return [
            {"kind": kind, "key": kind, "received": view.received, **data}
            for kind, data in shown.items()
        ]

    def _bar(self) -> dict[str, Any]:
        labelling, analysis = self._labelling, self._labelling.analyse()
        standing = counted(len(analysis.seeds), "seed")
        if analysis.is_classified and (estimate := labelling.screen.trend.note(analysis)):
            standing += f" · {percent(estimate.accuracy)} expected accuracy, {estimate.likely}"
        return {
            "standing": standing,
            "message": labelling.problem or labelling.notice,
            "isProblem": bool(labelling.problem),
            "canUndo": bool(analysis.work.undo),
            "canRedo": bool(analysis.work.redo),
        }
