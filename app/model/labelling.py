"""A person who labels a piece of work: what is selected, the walk, and Undo.

It knows neither where the work is kept nor what shows it.
"""

import logging
import math
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

import nx_treessl as ts

from . import commands
from .analysis import Analysis
from .checks import Checks
from .controls import CONTROLS
from .listing import Place
from .trend import Trend
from .views import Look
from .work import NODE_TABLES, Change, Work

SOUGHT = "sought"  # the choice of one class or label, by its id


@dataclass
class Screen:
    """Where a person is within one piece of work. None of it is stored."""

    key: str = field(default_factory=lambda: secrets.token_hex(16))
    look: Look = field(default_factory=Look)
    selection: list[int] = field(default_factory=list)
    is_walking: bool = False  # through the suggestions: with no selection, the next one is due
    places: dict[str, Place] = field(default_factory=dict)  # by table
    choices: dict[str, Any] = field(default_factory=dict)  # of controls that change no work
    checks: Checks = field(default_factory=Checks)
    trend: Trend = field(default_factory=Trend)

    def shown(self, analysis: Analysis) -> Look:
        """The `look`, with the class or label that the person is after."""
        chosen = analysis.work.classes.get(self.choices.get(SOUGHT, ""))
        names = analysis.class_names
        label = chosen["name"] if chosen and chosen["name"] in names else next(iter(names), "")
        return self.look._replace(label=label)


class Labelling(ABC):
    """Nodes are given by their positions, with the key of the graph that the person was shown."""

    def __init__(self) -> None:
        self.screen = Screen()
        self.notice = self.problem = ""

    @abstractmethod
    def analyse(self) -> Analysis:
        """The work as it is now."""

    @abstractmethod
    def update(self, step: Callable[[Work], Work]) -> tuple[Work, Work]:
        """Put ``step(work)`` in the place of the work. Return it before and after."""

    def tell(self, notice: str) -> None:
        self.notice, self.problem = notice, ""

    def do(self, command: Callable[..., Change], *args: Any) -> None:
        """Run one of `commands` on the latest work, and say what it did."""
        before, after = self.update(lambda work: work.after(command(work, *args)))
        self.tell("That changed nothing." if after is before else after.undo[-1].said)

    def undo(self) -> None:
        self._retrace("undo", Work.undone, "Undone")

    def redo(self) -> None:
        self._retrace("redo", Work.redone, "Redone")

    def _retrace(self, way: str, move: Callable[[Work], Work], done: str) -> None:
        if not getattr(self.analyse().work, way):
            self.tell(f"There is nothing to {way}.")
            return
        said, patch = getattr(self.update(move)[0], way)[-1]
        self.tell(f"{done}: {said}")
        # A walk goes back to the node in question, or on from it.
        nodes = list({node for table in NODE_TABLES for node in patch.get(table, ())})
        if self.screen.is_walking and len(nodes) == 1:
            at = self.analyse().names.position_of.get(nodes[0])
            self.screen.selection = [at] if way == "undo" and at is not None else []

    def selected(self, analysis: Analysis) -> list[int]:
        """The selection. On a walk, this finds the next node when one is due."""
        screen = self.screen
        if screen.is_walking and not screen.selection:
            if (found := analysis.suggestion()) is None:
                screen.is_walking, self.notice = False, "Every node is labelled or skipped."
            else:
                screen.selection = [found]
        return screen.selection

    def focus(self, analysis: Analysis) -> int | None:
        selected = self.selected(analysis)
        return selected[0] if len(selected) == 1 else None

    def select(self, graph: str, positions: Sequence[int]) -> None:
        self._nodes(graph, positions)
        self.screen.selection, self.screen.is_walking = list(positions), False
        self.tell("")

    def walk(self) -> None:
        """Go to the node most worth labelling, and after each answer to the next."""
        self.screen.selection, self.screen.is_walking = [], True
        self.tell("")

    def label(self, graph: str, positions: Sequence[int], class_id: str) -> None:
        self._answer(commands.label, graph, positions, class_id)

    def label_as(self, graph: str, positions: Sequence[int], text: str) -> None:
        """With what was typed: the name of a class or label, or a number."""
        if self.analyse().job == "numbers":
            self._answer(commands.give_value, graph, positions, plain_number(text))
        else:
            self._answer(commands.label_as, graph, positions, text)

    def give_no_labels(self, graph: str, positions: Sequence[int]) -> None:
        self._answer(commands.give_no_labels, graph, positions)
        self._go_on(positions)

    def label_by_key(self, graph: str, positions: Sequence[int], key: str) -> None:
        work = self.analyse().work
        owners = {held: class_id for class_id, held in work.class_keys.items()}
        if key not in owners or work.job == "numbers":
            raise ts.InputError(f"no class has the key {key}; press C to type one")
        self.label(graph, positions, owners[key])

    def unlabel(self, graph: str, positions: Sequence[int]) -> None:
        self.do(commands.unlabel, self._nodes(graph, positions))

    def skip(self, graph: str, positions: Sequence[int]) -> None:
        self.do(commands.skip, *self._nodes(graph, positions))
        self._go_on(positions)

    def _answer(
        self, command: Callable[..., Change], graph: str, positions: Sequence[int], *answer: Any
    ) -> None:
        """A node that may have several labels stays selected, to be given the next."""
        nodes, analysis = self._nodes(graph, positions), self.analyse()
        asked = [k for k, at in zip(nodes, positions, strict=True) if analysis.places[at] >= 0]
        if not asked:
            raise ts.InputError(
                f"only nodes of the kind “{analysis.asked.kind}” are being labelled"
            )
        self.do(command, asked, *answer)
        if analysis.job != "labels":
            self._go_on(positions)

    def _go_on(self, positions: Iterable[int]) -> None:
        if self.screen.is_walking and self.screen.selection == list(positions):
            self.screen.selection = []

    def _nodes(self, graph: str, positions: Sequence[int]) -> list[commands.Node]:
        """Positions mean something only in the graph that the page was showing."""
        analysis = self.analyse()
        if graph != analysis.dataset.key:
            raise ts.InputError("the graph has been read again since then; choose the node again")
        return analysis.names.nodes(positions)


# What the canvas, the card and the keys send → the method of `Labelling` that does it.
EVENTS = {
    "select": "select",
    "walk": "walk",
    "label": "label",
    "labelAs": "label_as",
    "labelByKey": "label_by_key",
    "giveNoLabels": "give_no_labels",
    "unlabel": "unlabel",
    "skip": "skip",
    "undo": "undo",
    "redo": "redo",
}


def plain_number(text: str) -> float:
    """Only a plain number is taken, since "1,200" means one thing here and another there."""
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace("−", "-"))):
            return value
    raise ts.InputError(f"“{text}” is not a plain number; write it like 1200 or -0.5")


def cause_of(error: Exception, controls: Mapping[str, str] = CONTROLS) -> str:
    """An error as a sentence for the page, naming its controls and never showing a traceback."""
    if isinstance(error, ts.InputError):
        return error.spelled(controls)
    if isinstance(error, nx.NetworkXException):
        return str(error)
    logging.getLogger(__name__).error("%s: %s", type(error).__name__, error)
    if isinstance(error, OSError):
        return f"the work could not be read or saved: {error.strerror}"
    return f"something went wrong ({type(error).__name__}); your seeds are saved"
