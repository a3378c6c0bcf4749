"""The files that a person takes away."""

import csv
import io
from collections.abc import Callable
from functools import partial
from typing import IO, Any

import pandas as pd

import nx_treessl as ts

from . import opening, store, views
from .analysis import Analysis
from .dataset import SEED
from .opening import File
from .session import Session
from .text import counted, shortened
from .work import Work

_INLINE_SEEDS = 300  # a script with more reads them from the seeds file


def classes(session: Session, kind: str, scores: bool) -> None:
    analysis = session.analyse()
    if (found := analysis.colouring) is None:
        raise ts.InputError("there are no classes to save until a second class has a seed")
    name = f"{'classes' if analysis.seeds else 'communities'}.{kind}"
    _offer(session, name, ts.write_prediction, found.prediction, format=kind, scores=scores)


def seeds(session: Session) -> None:
    _offer(session, "seeds.csv", ts.write_labels, session.analyse().work.labels, format="csv")


def review_list(session: Session, name: str) -> None:
    analysis = session.analyse()
    file = f"likeliest to be {shortened(name)}.csv"
    _offer(session, file, partial(_write_list, analysis), analysis.review_list(name))


def _write_list(analysis: Analysis, numbers: pd.DataFrame, stream: IO[bytes]) -> int:
    """The ids and names pass through `write_labels`, which makes text safe for spreadsheets."""
    texts, positions = io.BytesIO(), analysis.graph.positions(numbers.index)
    escaped = ts.write_labels(dict(analysis.names.nodes(positions)), texts, format="csv")
    texts.seek(0)
    table = pd.read_csv(texts, dtype=str, keep_default_na=False, header=0, names=["node", "name"])
    table = table.join(numbers.reset_index(drop=True))
    table.to_csv(stream, index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return escaped


def page(session: Session) -> None:
    analysis = session.analyse()
    drawing = views.draw(analysis, session.screen.look, session.focus(analysis))[0]
    _offer(session, "graph.html", ts.Drawing.save, drawing)


def _offer(
    session: Session, name: str, write: Callable[..., Any], content: Any, **options: Any
) -> None:
    stream = io.BytesIO()
    escaped = write(content, stream, **options)
    session.downloads[store.new_token()] = File(name, stream.getvalue())
    note = ""
    if escaped:
        note = (
            f" An apostrophe was put before {counted(escaped, 'cell')}, so that no spreadsheet "
            "runs them as formulas."
        )
    session.tell(f"Saved {name}.{note}")


def script(analysis: Analysis) -> str:
    """Python that gives the same result. Users' text enters it only through `repr`."""
    lines = ["import nx_treessl as ts", "", *_opening_lines(analysis.work)]
    random = {"seed": SEED}
    if not analysis.seeds:
        options = {"n": analysis.work.community_count} | analysis.feature_option | random
        lines.append(f"prediction = {_call('find_communities', 'graph', options)}")
        return "\n".join([*lines, "ts.write_prediction(prediction, 'communities.csv')\n"])
    if len(analysis.labels) <= _INLINE_SEEDS:
        lines += ["labels = {", *(f"    {k!r}: {v!r}," for k, v in analysis.labels.items()), "}"]
    else:
        lines.append("labels = ts.read_labels('seeds.csv', graph, ignore_case=False)")
    if analysis.class_count == 1:
        lines.append(
            f"likeness = {_call('rank_similar', 'graph, labels', analysis.feature_option)}"
        )
        return "\n".join([*lines, ""])
    choice = analysis.work.choice()
    options = analysis.arguments(choice) | (random if choice.method.is_random else {})
    given = {name: value for name, value in options.items() if value is not None}
    lines.append(f"prediction = {_call(choice.name, 'graph, labels', given)}")
    return "\n".join([*lines, "ts.write_prediction(prediction, 'classes.csv')\n"])


def _opening_lines(work: Work) -> list[str]:
    if work.sample:
        return [f"graph = ts.load_sample({work.name!r})"]
    options, table = work.reading["options"], work.reading["node_table"]
    if opening.is_rows(work):
        return [
            f"rows = {_call('read_table', repr(work.name), opening.table_options(options))}",
            f"graph = ts.similarity_graph(rows[{work.features!r}])",
        ]
    options = options | ({"nodes": table} if table else {})
    return [f"graph = {_call('read_graph', repr(work.name), options)}"]


def _call(function: str, first: str, options: dict[str, Any]) -> str:
    arguments = [first, *(f"{name}={value!r}" for name, value in options.items())]
    return f"ts.{function}({', '.join(arguments)})"
