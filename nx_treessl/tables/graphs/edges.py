"""A table with a row for each edge: what its columns mean, and the edges in its rows."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...report import Report
from ...runtime.errors import Choice, InputError, Option, ask, either
from ..arrow import from_numpy, to_numpy
from ..formats.arrays import Distinct, among, as_array, matches
from ..formats.gaps import DASHES, missing_markers
from ..grid import COMMENT, Attributes, Grid
from ..header import names_ends
from ..ids import Ids, case_twins, number_ids
from ..lists import LIST_MARKS, exploded, holds_lists, list_among
from ..names import first_named
from .ends import choose_ends
from .pair import Pair
from .weight import choose_weight

ROLES = ("source", "target", "end", "weight", "id")

_GEPHI_TYPES = {"directed": True, "undirected": False, "mutual": False}
_STATED = {
    True: re.compile(r"%\s*asym\b|[#%]\s*directed\b", re.IGNORECASE),
    False: re.compile(r"%\s*(sym|bip)\b|[#%]\s*undirected\b", re.IGNORECASE),
}
_IF_ADJACENCY = (
    "; if each row is a node and its neighbours, set ",
    Option("format"),
    " to 'adjacency'",
)


class EdgeColumns(NamedTuple):
    """What the columns of an edge table mean, which a sample of its rows can tell."""

    source: int
    target: int
    weight: int | None
    kinds: tuple[str, str] | None  # of node, if the ends hold two
    is_hierarchy: bool
    report: Report


@dataclass
class Edges:
    """Edges by position in `names`, of which some may be in no edge. Weights are not checked."""

    names: Sequence[Hashable]
    source: np.ndarray
    target: np.ndarray
    report: Report
    weights: np.ndarray | None = None
    weight_cell: Callable[[int], tuple[str, Any]] | None = None  # an edge's place, and its cell
    kinds: tuple[str, str] | None = None
    directed: bool | np.ndarray | None = None
    layout: Literal["table", "matrix"] = "table"
    attributes: Mapping[Any, Sequence[Any]] = field(default_factory=dict)
    lone: Sequence[Hashable] | None = None  # if given, the only nodes to keep that have no edge


def edge_columns(grid: Grid) -> EdgeColumns:
    options, titles = grid.options, [" ".join(row).strip() for row in grid.above]
    # KONECT numbers the two sides of a bipartite graph separately, both from 1.
    is_konect = bool(titles and re.match(r"%\s*bip\b", titles[0]))
    bipartite = is_konect or None if options.bipartite is None else options.bipartite
    ends = choose_ends(grid, options.format == "edges" or bipartite is not None or not len(grid))
    weight = choose_weight(ends)
    # An unquoted decimal comma would cut a weight short.
    if grid.has_header or (weight and grid.report.delimiter == "," and grid.width != 2):
        grid.check_widths(*_IF_ADJACENCY)
    roles = {"source": ends.source, "target": ends.target, "weight": weight}
    report = replace(
        grid.report,
        weight=next((column.title for column in grid.having("weight")), options.weight),
        columns={role: column and str(column.title) for role, column in roles.items()},
    )
    if not grid.is_frame:
        skipped = [title for title in titles if not COMMENT.match(title)] or None
        report = replace(report, header=grid.has_header, all_columns=grid.titles, skipped=skipped)
    is_hierarchy = (ends.has_reference or not ends.is_named) and ends.is_hierarchy
    kinds = _kinds(ends, bipartite)
    return EdgeColumns(
        ends.source.at, ends.target.at, weight.at if weight else None, kinds, is_hierarchy, report
    )


def _kinds(ends: Pair, bipartite: bool | None) -> tuple[str, str] | None:
    """A name for each kind of node, if there are two. Asks if one id might mean two nodes."""
    first, second = (str(column.name) for column in ends.both)
    spaces = [re.fullmatch(r".*:(?:START|END)_ID\((.+)\)", name) for name in (first, second)]
    if spaces[0] and spaces[1] and bipartite is None:  # Neo4j's
        first, second, bipartite = spaces[0][1], spaces[1][1], spaces[0][1] != spaces[1][1]
    if bipartite:
        are_names = ends.grid.has_header and first and second and first != second
        return (first, second) if are_names else ("left", "right")
    if bipartite is not None or ends.is_one_kind:
        return None
    both = f"both have {min(ends.shared)!r}" if ends.shared else "their numbers overlap"
    raise InputError(
        f"{ends.source} and {ends.target} may be two kinds of node, but {both}; set ",
        Option("bipartite"),
        " to True if one id means two nodes, or False if it means one",
        choices=either("bipartite", {True: "two kinds of node", False: "one kind of node"}),
    )


def read_edges(grid: Grid, columns: EdgeColumns) -> Edges:
    ends = columns.source, columns.target
    listed = [at for at in ends if holds_lists(grid, at)]
    for end in listed:
        grid = exploded(grid, end)
    ids = number_ids(grid, *ends)
    _check_no_lists(grid, ids, ends)
    (source, target), names, lone = ids.numbers, ids.names, None
    is_edge = _which_are_edges(grid, ids, ends, columns.is_hierarchy, bool(listed))
    n_left_out = len(grid) - int(np.count_nonzero(is_edge))
    if n_left_out or grid.is_frame:
        unlinked = np.unique(ids.numbers[:, ~is_edge]).tolist() if listed else []
        lone = [names[at] for at in unlinked if names[at] not in (None, "")]
    if n_left_out:
        grid, source, target = grid.only(is_edge), source[is_edge], target[is_edge]
    is_noted = grid.options.ignore_case is None and not grid.is_frame
    report = replace(
        columns.report,
        rows_left_out=n_left_out or (None if grid.is_frame else 0),
        note=case_twins(ids.texts) if is_noted else None,
    )
    edges = Edges(names, source, target, report, kinds=columns.kinds, lone=lone)
    edges.directed, stating = stated_direction(grid)
    # Exports have another place for these, and row numbers are no attribute.
    elsewhere = {*ends, stating, 0 if grid.profile[0].is_unnamed else None}
    if (at := columns.weight) is not None:
        edges.weights = read_weights(grid, at)
        edges.weight_cell = lambda row: (grid.where(row), grid.take(np.array([row])).values(at)[0])
        elsewhere.add(at if grid.profile[at].words == ("weight",) or not grid.has_header else None)
    edges.attributes = Attributes(grid, elsewhere)
    return edges


def read_weights(grid: Grid, at: int) -> np.ndarray:
    """NaN for a cell that is no number. An empty cell of a file weighs 1."""
    weights = grid.numbers(at)
    if not grid.is_frame and np.isnan(weights).any():
        is_empty = to_numpy(as_array(grid.columns[at]).is_null())
        weights[
            is_empty
            if grid.is_typed
            else among(grid.text(at), missing_markers(grid.options.missing or ""))
        ] = 1
    return weights


def _check_no_lists(grid: Grid, ids: Ids, ends: tuple[int, int]) -> None:
    is_marked = matches(ids.texts, LIST_MARKS)
    for role, at, numbers in zip(("source", "target"), ends, ids.numbers, strict=True):
        if not is_marked.any() or at in grid.stated.formats:
            continue
        is_own = is_marked & (np.bincount(numbers, minlength=len(is_marked)) > 0)
        marked, single = (ids.texts.filter(from_numpy(m)).to_pylist() for m in (is_own, ~is_marked))
        if marked and (example := list_among(marked, set(single))):
            column = grid.profile[at]
            meanings = {"list": "a list of nodes", "category": "the name of one node"}
            choices = [
                Choice(m, {"columns": {column.title: (role, f)}}) for f, m in meanings.items()
            ]
            advice = "give that column the format 'list' or 'category' in ", Option("columns")
            raise ask(f"{example[:80]!r} in {column} could be", choices, *advice)


def gaps_among_ends(grid: Grid) -> frozenset[str]:
    if grid.options.missing is not None:
        return missing_markers(grid.options.missing)
    return missing_markers("") if grid.is_frame else missing_markers(None) | DASHES


def _which_are_edges(
    grid: Grid, ids: Ids, ends: tuple[int, int], is_hierarchy: bool, has_lists: bool
) -> np.ndarray:
    """Not empty rows, comments, repeats of the header, or roots. Asks about a row with one end."""
    texts, (source, target), missing = ids.texts, ids.numbers, grid.options.missing
    is_gap = among(texts, gaps_among_ends(grid))
    header = [grid.names[at] for at in ends] if grid.has_header and not grid.is_typed else []
    is_marked = grid.is_delimited and any(pc.starts_with(texts, m).true_count for m in "#%`")
    if not (is_marked or is_gap.any() or among(texts, header).any()):
        return np.ones(len(grid), bool)
    no_source, no_target = is_gap[source], is_gap[target]
    is_other = no_source & no_target
    if header and names_ends(header):
        is_other |= among(texts, header[:1])[source] & among(texts, header[1:])[target]
    if is_marked:
        is_remark = matches(texts, f"^{COMMENT.pattern}")[source]
        is_other |= is_remark & (no_target | (grid.report.delimiter in (" ", "\t")))
    is_half = (no_source | no_target) & ~is_other
    is_doubtful = is_half & no_source if is_hierarchy or has_lists else is_half
    if missing is None and is_doubtful.any():
        row = int(is_doubtful.argmax())
        cells = texts[source[row]].as_py(), texts[target[row]].as_py()
        end, gap, present = ("source", *cells) if no_source[row] else ("target", *cells[::-1])
        meanings = {gap: "leave out such rows"} | ({"": f"{gap} is a node"} if gap else {})
        raise InputError(
            f"{grid.where(row)} has {present[:80]!r} but no {end}; set ",
            Option("missing"),
            f" to {gap!r} to leave out such rows" + f", or to '' if {gap} is a node" * bool(gap),
            choices=either("missing", meanings),
        )
    return ~(is_other | is_half)


def stated_direction(grid: Grid) -> tuple[bool | np.ndarray | None, int | None]:
    """What Gephi's Type column, or a SNAP or KONECT comment, states; and any column that does."""
    if (at := first_named(grid.names, ["type"])) is not None and at not in grid.stated.roles:
        cells = Distinct.of(as_array(grid.columns[at]))
        kinds = [_GEPHI_TYPES.get(text.lower()) for text in cells.texts[:20].to_pylist()]
        if kinds and None not in kinds and len(kinds) == len(cells.texts):
            return np.array([*kinds, any(kinds)])[cells.codes], at
    lines = [" ".join(row) for row in grid.above]
    stated = (way for line in lines for way, pattern in _STATED.items() if pattern.match(line))
    return next(stated, None), None
