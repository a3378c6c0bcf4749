"""What the nodes of a graph are called, and how typed text finds them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .commands import Node
from .text import loose, natural_ranks


class Names:
    """Nodes are given by their positions in the graph."""

    def __init__(self, ids: Sequence[str], shown: Sequence[Any] | None, links: np.ndarray) -> None:
        self.ids, self._links = ids, links
        self.all = tuple(ids)
        if shown is not None:
            pairs = zip(shown, ids, strict=True)
            self.all = tuple(own if text in (None, "") else str(text) for text, own in pairs)

    def __getitem__(self, position: int) -> str:
        return self.all[position]

    def nodes(self, positions: Iterable[int]) -> list[Node]:
        return [Node(self.ids[at], self.all[at]) for at in positions]

    @cached_property
    def position_of(self) -> dict[str, int]:
        """Id → position."""
        return {text: at for at, text in enumerate(self.ids)}

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each node's place when they are sorted by name."""
        return natural_ranks(self.all)

    def called(self, text: str) -> list[int]:
        """The nodes with exactly this id, or else this name, or else nearly one or the other."""
        if text in self.position_of:
            return [self.position_of[text]]
        # Punctuation matters in a number: neither -1 nor 1.5 is a way to write "1" or "1 5".
        near = self._by_loose.get(loose(text), []) if any(map(str.isalpha, text)) else []
        return self._by_name.get(text) or near

    def search(self, query: str) -> list[int]:
        """The nodes whose name or id holds every word, the closest and best linked first."""
        exact, wanted = self.called(query.strip()), loose(query)
        if not (words := wanted.split()):  # a name may be all punctuation
            return exact or [at for at, name in enumerate(self.all) if query.strip() in name]
        texts, found = self._texts, list(range(len(self.all)))
        for word in words:
            found = [at for at in found if word in texts[at]]
        starts_a_word = np.array([f" {wanted}" in texts[at] for at in found], bool)
        best_first = np.lexsort((-self._links[found], ~starts_a_word))
        return list(dict.fromkeys([*exact, *np.array(found, int)[best_first].tolist()]))

    @cached_property
    def _loose(self) -> list[tuple[str, ...]]:
        return [tuple(map(loose, {*both})) for both in zip(self.all, self.ids, strict=True)]

    @cached_property
    def _texts(self) -> list[str]:
        return [" " + "  ".join(spellings) for spellings in self._loose]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _lookup((name,) for name in self.all)

    @cached_property
    def _by_loose(self) -> dict[str, list[int]]:
        return _lookup(map(set, self._loose))


def _lookup(spellings: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for at, texts in enumerate(spellings):
        for text in texts:
            found[text].append(at)
    return dict(found)
