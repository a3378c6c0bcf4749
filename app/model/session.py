"""One tab of the app: the stored work that it has open, and the actions that wait their turn."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import nx_treessl as ts

from . import commands, earlier, opening, store
from .analysis import Analysis
from .draft import Draft
from .labelling import Labelling, Screen, cause_of
from .uploads import File, Upload
from .work import Work

FIRST_SAMPLE = "communities"


class Refused(NamedTuple):
    """A pasted line that was not taken."""

    number: int  # from 1
    line: str
    reason: str


class Session(Labelling):
    def __init__(self) -> None:
        super().__init__()
        self.browser = ""  # the secret by which its earlier work is listed, once the page has told
        self.offered = store.new_token()  # to a browser that has no secret yet
        self.launch_pass = ""
        self.published: Mapping[str, str] = {}  # the address that the browser shows
        self.downloads: dict[str, File] = {}  # until the browser has them
        self._inbox: deque[Callable[[], object]] = deque()
        self._seen_revision, self._seen_graph = 0, ""
        self.open(None)

    def open(self, token: str | None, sample: str = FIRST_SAMPLE) -> None:
        """Go to stored work or, with no `token`, to a sample that is stored once it changes."""
        self.token, self.sample, self.screen, self.panel = token, sample, Screen(), "Open"
        self.draft: Draft | None = None
        self.refused_lines: list[Refused] = []
        self.pastes = 0
        self.tell("")

    @property
    def address(self) -> dict[str, str]:
        """The query that leads back to this work."""
        if self.token is not None:
            return {"work": self.token}
        return {} if self.sample == FIRST_SAMPLE else {"sample": self.sample}

    def visit(self, query: Mapping[str, str]) -> None:
        """Go to the address that the browser now shows."""
        if query != self.address:
            self.open(query.get("work"), query.get("sample", FIRST_SAMPLE))
        self.published = self.address

    def introduce(self, browser: str, listed: Sequence[str]) -> None:
        """Learn the browser's secret, and the tokens of any work that it listed by itself."""
        self.browser, self.offered = browser, ""
        earlier.claim_all(browser, self.launch_pass)
        for token in filter(store.is_token, listed):
            earlier.remember(browser, token)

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

    def analyse(self) -> Analysis:
        """The work as it is on the disk now."""
        if self.token is None:
            return Analysis(*opening.sample(self.sample))
        work = store.load(self.token)
        return Analysis(work, opening.dataset_of(self.token, work))

    def show(self) -> Analysis:
        """`analyse`, for a page that is about to be drawn."""
        analysis = self.analyse()
        if self.token and self.browser:
            earlier.remember(self.browser, self.token)
        if analysis.dataset.key != self._seen_graph:
            self.screen.selection = []
        self._seen_revision, self._seen_graph = analysis.work.revision, analysis.dataset.key
        return analysis

    def uploads(self) -> list[Upload]:
        """What the work was last read from. A sample has none."""
        return opening.uploads_of(self.token, store.load(self.token)) if self.token else []

    def stored_token(self) -> str:
        if self.token is None:
            self.token = opening.store_sample(self.sample)
        return self.token

    def update(self, step: Callable[[Work], Work]) -> tuple[Work, Work]:
        before, after = store.update(self.stored_token(), step)
        self._seen_revision = after.revision
        return before, after

    def _retrace(self, way: str, move: Callable[[Work], Work], done: str) -> None:
        def move_if_seen(work: Work) -> Work:
            if work.revision != self._seen_revision:
                raise ts.InputError(
                    f"the work was changed in another tab; look at it, and then {way} again"
                )
            return move(work)

        super()._retrace(way, move_if_seen, done)

    def select(self, graph: str, positions: Sequence[int]) -> None:
        """Select nodes, and show them."""
        super().select(graph, positions)
        if positions:
            self.panel = "Node"

    def select_row(self, graph: str, table: str, rows: Sequence[int]) -> None:
        """Select the last of `rows`, which are those on a list's page down to it."""
        super().select(graph, rows[-1:])
        if table in self.screen.places:
            self.screen.places[table].go_past(rows)

    def step_over(self, graph: str, table: str, by: int) -> None:
        """Go on from the last row of a list's page, or back from the first."""
        if (place := self.screen.places.get(table)) and (rows := place.step_over(by)):
            self.select_row(graph, table, rows)

    def walk(self) -> None:
        super().walk()
        self.panel = "Node"

    def resume(self, panel: str, graph: str, positions: Sequence[int]) -> None:
        """Go on from where a page was before the app restarted."""
        self.panel, self.screen.selection, self._seen_graph = panel, list(positions), graph

    def find(self, query: str) -> None:
        """Select the node that best matches a search."""
        analysis = self.analyse()
        if not (found := analysis.search(query)):
            raise ts.InputError(f"no node matches “{query}”")
        self.select(analysis.dataset.key, found[:1])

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

    def choose_kind(self, kind: str) -> None:
        if kind in map(str, self.analyse().graph.kinds):
            self.do(commands.choose_kind, kind)

    @contextmanager
    def drafting(self, draft: Draft) -> Iterator[None]:
        """Hold on to a file if it is refused, so that it can be read again in another way."""
        try:
            yield
        except ts.InputError as error:
            self.draft, draft.error = draft, error
            raise
        self.draft = None

    def drop_draft(self) -> None:
        self.draft = None
        self.tell("")
