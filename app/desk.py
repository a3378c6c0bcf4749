"""The open piece of work: its graph, its labels, and results that are computed only once."""

import hashlib
import io
import json
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import streamlit as st

import nx_treessl as ts

from . import store
from .store import Change, Work

T = TypeVar("T")

SEED = 0
FIRST_SAMPLE = "communities"
_KEPT_RESULTS, _KEPT_IF_LARGE, _LARGE = 60, 12, 100_000


class Loaded:
    """A graph in memory, shared by the runs that use it."""

    def __init__(self, graph: ts.PreparedGraph) -> None:
        self.graph = graph
        self._results: OrderedDict[str, Any] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def by_text(self) -> dict[str, Hashable]:
        return {str(node): node for node in self.graph.nodes}

    @cached_property
    def summary(self) -> dict[str, Any]:
        return self.graph.summary()

    def knows(self, key: Any) -> bool:
        return repr(key) in self._results

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        result = self._results.get(repr(key), self)
        if result is self:
            result = compute()
        with self._lock:
            self._results[repr(key)] = result
            self._results.move_to_end(repr(key))
            while len(self._results) > (
                _KEPT_IF_LARGE if len(self.graph) > _LARGE else _KEPT_RESULTS
            ):
                self._results.popitem(last=False)
        return result


@st.cache_resource(max_entries=4, show_spinner=False)
def _loaded(sample: str | None, path: str | None) -> Loaded:
    with ts.on_progress(lambda *_: None):  # Streamlit would replay the progress bar
        return Loaded(ts.read_graph(path) if path else ts.prepare(ts.load_sample(str(sample))))


class Desk:
    """Made afresh from the disk for each run and each action, so two tabs cannot disagree."""

    def __init__(self) -> None:
        self.token = st.query_params["work"]
        stored = store.load(self.token)
        self.is_saved = stored is not None
        self.work = stored or sample_work(st.session_state.get("sample", FIRST_SAMPLE))
        path = self.work.graph_file and str(store.folder(self.token) / self.work.graph_file)
        self.loaded = _loaded(None if path else self.work.name, path)
        self.graph = self.loaded.graph

    @cached_property
    def labels(self) -> dict[Hashable, str]:
        known = self.loaded.by_text
        return {known[text]: label for text, label in self.work.seeds.items() if text in known}

    @cached_property
    def classes(self) -> list[str]:
        return sorted(set(self.labels.values()))

    @cached_property
    def labels_key(self) -> str:
        return hashlib.sha256(json.dumps(sorted(self.work.seeds.items())).encode()).hexdigest()[:16]

    @property
    def prediction(self) -> ts.Prediction | None:
        return self.predict(self.work.method)

    def predict(self, method: dict[str, Any]) -> ts.Prediction | None:
        if not self.labels:
            return None
        if len(self.classes) == 1 and ts.METHODS[method["name"]].gives_probabilities:
            method = {"name": "generalized_ssl"}  # marks what the seeds reach; Check ranks it
        run = getattr(ts, method["name"])
        return self.once(
            ("predict", method), lambda: run(self.graph, self.labels, **options_of(method))
        )

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        """A result that depends on the labels."""
        return self.loaded.once((self.labels_key, key), compute)

    def knows(self, key: Any) -> bool:
        return self.loaded.knows((self.labels_key, key))

    @property
    def selected(self) -> Hashable:
        return self.loaded.by_text.get(st.session_state.get("selected", ""))

    def name(self, node: Hashable) -> str:
        shown = self.graph.display_names
        return str((shown and shown[self.graph.position(node)]) or node)

    def save(self) -> None:
        # A sample's graph is stored with its first change.
        store.save(self.token, self.work, None if self.work.graph_file else self.graph)

    def relabel(self, change: Change) -> None:
        self.work.relabel(change)
        self.save()


def options_of(method: dict[str, Any]) -> dict[str, Any]:
    options = {key: value for key, value in method.items() if key != "name"}
    return options if method["name"] == "generalized_ssl" else options | {"seed": SEED}


def sample_work(name: str) -> Work:
    """A sample with the true classes of a few well-chosen nodes."""
    loaded = _loaded(name, None)

    def first_seeds() -> dict[str, str]:
        truth = dict(zip(loaded.graph.nodes, loaded.graph.attributes["class"], strict=True))
        chosen = ts.suggest_nodes(loaded.graph, {}, 2 * len(set(truth.values())), seed=SEED)
        return {str(node): truth[node] for node in chosen}

    return Work(name, sample=True, seeds=dict(loaded.once("first seeds", first_seeds)))


def named(data: bytes, name: str) -> io.BytesIO:
    file = io.BytesIO(data)
    file.name = name
    return file


def switch_to(token: str) -> None:
    """Open another piece of work, and forget what was selected in this one."""
    for key in set(st.session_state) - {"panel", "canvas", "started", "canvas_has"}:
        del st.session_state[key]
    st.query_params["work"] = token


def select(node: Hashable) -> None:
    st.session_state.selected, st.session_state.panel = str(node), "Node"
