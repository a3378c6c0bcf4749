"""Which nodes are the same in two readings of a work, where their ids are not."""

from collections import ChainMap, Counter
from collections.abc import Collection, Sequence
from typing import Any, cast

from .dataset import Dataset
from .work import NODE_TABLES, Work


def renamed_nodes(old: Dataset, new: Dataset, work: Work) -> dict[str, str]:
    """Old id → new id."""
    if old.rows is not None and new.rows is not None:
        return _of_rows(old, new, work.class_columns)
    return _of_kinds(old, new, work) if old.graph.kinds or new.graph.kinds else {}


def _of_rows(old: Dataset, new: Dataset, class_columns: Collection[str]) -> dict[str, str]:
    """In a changed file a row's number may be another's, so its cells tell which it is."""
    shared = [title for title in old.columns if title in new.columns and title not in class_columns]
    before, after = _contents(old, shared), _contents(new, shared)
    have_ids = all(isinstance(dataset.graph.nodes[0], str) for dataset in (old, new))
    if have_ids and (before != after or not shared):
        return {}
    now = dict(zip(after, new.names("").ids, strict=True)) if shared else {}
    pairs = zip(old.names("").ids, before, strict=True)
    renamed = {node: now.get(content, f"former row {node}") for node, content in pairs}
    return {node: new_id for node, new_id in renamed.items() if node != new_id}


def _contents(dataset: Dataset, titles: Sequence[str]) -> list[tuple[str, int]]:
    """Each row's cells, and how many rows before it are just the same."""
    contents, seen = [], Counter[str]()
    for at in range(len(dataset.graph)):
        cells = repr([_plain(dataset.columns[title][at]) for title in titles])
        contents.append((cells, seen[cells]))
        seen[cells] += 1
    return contents


def _plain(cell: Any) -> Any:
    """One new gap or fraction turns a whole column's integers into floats."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _of_kinds(old: Dataset, new: Dataset, work: Work) -> dict[str, str]:
    """A second table turns the node "17" into "account 17", and removing it does the reverse.

    An id that several kinds now have goes to the kind that most of the seeds are of.
    """
    used = set().union(*(getattr(work, table) for table in NODE_TABLES))
    known = new.names("").position_of
    own_ids = {
        text: str(cast(Any, node)[1]) if old.graph.kinds else text
        for text, node in zip(old.names("").ids, old.graph.nodes, strict=True)
        if text not in known and text in used
    }

    def found_with(prefix: str) -> dict[str, str]:
        return {text: prefix + own for text, own in own_ids.items() if prefix + own in known}

    prefixes = [f"{kind} " for kind in new.graph.kinds if kind not in old.graph.kinds]
    by_kind = map(found_with, prefixes if new.graph.kinds else [""])
    return dict(ChainMap(*sorted(by_kind, key=len, reverse=True)))
