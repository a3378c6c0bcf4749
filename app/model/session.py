"""One tab: the work that it has open, what is selected there, and what it was last told."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import networkx as nx

import nx_treessl as ts

from . import commands, earlier, opening, store
from .analysis import Analysis
from .controls import CONTROLS
from .listing import Place
from .opening import File
from .pasting import Pasted
from .trend import Trend
from .views import Look
from .work import Change, Work

FIRST_SAMPLE = "communities"


class Refusal(NamedTuple):
    """A file or a column that could not be read, and waits for other options."""

    role: str  # a key of `FORMS`
    file: File
    options: Mapping[str, Any]
    asked: tuple[str, ...] = ()  # the options that the error named
    columns: Sequence[str] = ()  # of the file, if it is a table


@dataclass
class Screen:
    """Where a tab is within one piece of work. None of it is stored."""

    key: str = field(default_factory=store.new_token)
    look: Look = field(default_factory=Look)
    selection: list[int] = field(default_factory=list)
    is_walking: bool = False  # through the suggestions: with no selection, the next one is due
    places: dict[str, Place] = field(default_factory=dict)  # by table
    choices: dict[str, Any] = field(default_factory=dict)  # of controls that change no work
    refusal: Refusal | None = None
    pasted: Pasted | None = None
    pastes: int = 0
    trend: Trend = field(default_factory=Trend)


class Session:
    def __init__(self, browser: str = "") -> None:
        self.browser = browser  # the secret by which its earlier work is listed
        self.token: str | None = None  # None: a sample that has not been changed, or stored
        self.sample, self.screen, self.panel = FIRST_SAMPLE, Screen(), "Open"
        self.notice = self.problem = ""
        self.downloads: dict[str, File] = {}  # until the browser has them
        self._inbox: deque[Callable[[], object]] = deque()
        self._seen_revision, self._seen_graph = 0, ""
        self._query: Mapping[str, str] = {}

    def open(self, token: str | None, sample: str = FIRST_SAMPLE) -> None:
        self.token, self.sample, self.screen, self.panel = token, sample, Screen(), "Open"
        self.tell("")

    @property
    def address(self) -> dict[str, str]:
        """The query that leads back to this work."""
        if self.token is not None:
            return {"work": self.token}
        return {} if self.sample == FIRST_SAMPLE else {"sample": self.sample}

    def follow(self, query: Mapping[str, str]) -> None:
        """Go to the browser's address, if the person has changed it."""
        if query != self._query and query != self.address:
            self.open(query.get("work"), query.get("sample", FIRST_SAMPLE))
        self._query = query

    def post(self, action: Callable[..., object], *args: Any) -> None:
        """Queue ``action(*args)``. The page runs it, where it can show progress."""
        self._inbox.append(lambda: action(*args))

    def run_posted(self) -> None:
        """An action that a newer click interrupts stays in the queue, and so is never lost."""
        while self._inbox:
            try:
                self._inbox[0]()
            except Exception as error:
                self.notice, self.problem = "", cause_of(error)
            self._inbox.popleft()

    def tell(self, notice: str) -> None:
        self.notice, self.problem = notice, ""

    def analyse(self) -> Analysis:
        """The work as it is on the disk now."""
        if self.token is None:
            return Analysis(*opening.sample(self.sample))
        work = store.load(self.token)
        return Analysis(work, opening.dataset_of(self.token, work))

    def show(self) -> Analysis:
        """`analyse`, for a page that is about to be drawn."""
        analysis = self.analyse()
        if self.token:
            earlier.remember(self.browser, self.token)
        if analysis.dataset.key != self._seen_graph:
            self.screen.selection = []
        self._seen_revision, self._seen_graph = analysis.work.revision, analysis.dataset.key
        return analysis

    def stored_token(self) -> str:
        if self.token is None:
            self.token = opening.store_sample(self.sample)
        return self.token

    def do(self, command: Callable[..., Change], *args: Any) -> None:
        """Run one of `commands` on the latest work, and say what it did."""

        def step(work: Work) -> Work:
            return work.after(command(work, *args))

        before, after = self._update(step)
        self.tell("That changed nothing." if after is before else after.undo[-1].said)

    def undo(self) -> None:
        self._retrace("undo", Work.undone, "Undone")

    def redo(self) -> None:
        self._retrace("redo", Work.redone, "Redone")

    def _retrace(self, way: str, move: Callable[[Work], Work], done: str) -> None:
        def step(work: Work) -> Work:
            if work.revision != self._seen_revision:
                raise ts.InputError(
                    f"the work was changed in another tab; look at it, and then {way} again"
                )
            return move(work) if getattr(work, way) else work

        if self.token is None or not getattr(before := self._update(step)[0], way):
            self.tell(f"There is nothing to {way}.")
            return
        said, patch = getattr(before, way)[-1]
        self.tell(f"{done}: {said}")
        # A walk goes back to the node in question, or on from it.
        nodes = [*patch.get("seeds", ()), *patch.get("skipped", ())]
        if self.screen.is_walking and len(nodes) == 1:
            at = self.analyse().names.position_of.get(nodes[0])
            self.screen.selection = [at] if way == "undo" and at is not None else []

    def _update(self, step: Callable[[Work], Work]) -> tuple[Work, Work]:
        before, after = store.update(self.stored_token(), step)
        self._seen_revision = after.revision
        return before, after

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

    def select(self, graph: str, positions: Sequence[int], stay: bool = False) -> None:
        """Select nodes and, unless told to `stay` in this panel, show them."""
        self._nodes(graph, positions)
        self.screen.selection, self.screen.is_walking = list(positions), False
        self.tell("")
        if positions and not stay:
            self.panel = "Node"

    def resume(self, panel: str, graph: str, positions: Sequence[int]) -> None:
        """Go on from where a page was before the app restarted."""
        self.panel, self.screen.selection, self._seen_graph = panel, list(positions), graph

    def find(self, query: str) -> None:
        """Select the node that best matches a search."""
        analysis = self.analyse()
        if not (found := analysis.names.search(query)):
            raise ts.InputError(f"no node matches “{query}”")
        self.select(analysis.dataset.key, found[:1])

    def walk(self) -> None:
        """Go to the node most worth labelling, and after each answer to the next."""
        self.screen.selection, self.screen.is_walking, self.panel = [], True, "Node"
        self.tell("")

    def label(self, graph: str, positions: Sequence[int], class_id: str) -> None:
        self.do(commands.label, self._nodes(graph, positions), class_id)
        self._answered(positions)

    def label_as(self, graph: str, positions: Sequence[int], name: str) -> None:
        self.do(commands.label_as, self._nodes(graph, positions), name)
        self._answered(positions)

    def unlabel(self, graph: str, positions: Sequence[int]) -> None:
        self.do(commands.unlabel, self._nodes(graph, positions))

    def skip(self, graph: str, positions: Sequence[int]) -> None:
        self.do(commands.skip, *self._nodes(graph, positions))
        self._answered(positions)

    def ask_for_communities(self, count: int) -> None:
        """The count that fits best gives those communities again, and not others as many."""
        is_best = count == len(self.analyse().communities.best().sizes)
        self.do(commands.set_community_count, None if is_best else count)

    def accept_communities(self) -> None:
        self.accept_groups(self.analyse().communities.groups())

    def accept_groups(self, groups: Sequence[commands.Group]) -> None:
        """Make seeds of proposed groups, and show them as classes, ready to be named."""
        self.do(commands.accept_groups, groups)
        self.panel, self.screen.choices["seeds"] = "Seeds", "Classes"

    def drop_refusal(self) -> None:
        self.screen.refusal = None
        self.tell("")

    def _answered(self, positions: Iterable[int]) -> None:
        if self.screen.is_walking and self.screen.selection == list(positions):
            self.screen.selection = []

    def _nodes(self, graph: str, positions: Sequence[int]) -> list[commands.Node]:
        """Positions mean something only in the graph that the page was showing."""
        analysis = self.analyse()
        if graph != analysis.dataset.key:
            raise ts.InputError("the graph has been read again since then; choose the node again")
        return analysis.names.nodes(positions)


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
