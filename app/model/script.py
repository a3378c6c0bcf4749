"""Python that gives what the screen shows. Users' text enters it only through `repr`."""

from typing import Any

import pandas as pd

from .analysis import FUNCTIONS, Analysis
from .dataset import SEED
from .meaning import text_columns
from .session import Session
from .uploads import Call, Upload, graph_call

TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel (xlsx)", "parquet": "Parquet"}


class _Code(str):
    """A name or an expression in the script, as opposed to a text."""

    __repr__ = str.__str__


_GRAPH, _LABELS = _Code("graph"), _Code("labels")


def result_name(analysis: Analysis) -> str:
    names = {"classes": "classes" if analysis.seeds else "communities", "numbers": "values"}
    return names.get(analysis.job, "labels")


def file_name(analysis: Analysis, kind: str) -> str:
    """Never "labels.csv" or "values.csv", which are likely to be the person's own files."""
    return f"{'predicted ' * (analysis.job != 'classes')}{result_name(analysis)}.{kind}"


def node_options(analysis: Analysis) -> dict[str, Any]:
    """The keywords that put the nodes' names in a file, and the person's own columns."""
    names = {"names": analysis.names.all} if analysis.name_column else {}
    return names | ({"columns": True} if _has_own_columns(analysis) else {})


def _has_own_columns(analysis: Analysis) -> bool:
    """Rows have theirs in their table, and a sample's hold the answers."""
    is_apart = analysis.work.sample or analysis.dataset.rows is not None
    return bool(analysis.asked.attributes) and not is_apart


def export_options(analysis: Analysis) -> dict[str, Any]:
    """The keywords with which `ts.write_prediction` has the canvas's names, colours and blanks."""
    return node_options(analysis) | (analysis.colouring.looks if analysis.colouring else {})


def script(session: Session) -> str:
    analysis = session.analyse()
    key = "opening lines", analysis.basis
    opening = analysis.dataset.memo.get(key, lambda: _opening(analysis, session.uploads()))
    parts = _heading(analysis), opening, _labels(analysis), _result(analysis)
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _heading(analysis: Analysis) -> list[str]:
    work = analysis.work
    lines = []
    if not work.sample:
        files = dict.fromkeys(repr(upload["name"]) for upload in work.reading["uploads"])
        lines.append(f"# Run this in the folder that holds {', '.join(files)}.")
    if _embedded(analysis):
        lines.append("# The first run downloads a sentence model.")
    if _embedded(analysis) and analysis.dataset.rows is None:
        lines.append("import pandas as pd")
    return [*lines, "import nx_treessl as ts"]


def _embedded(analysis: Analysis) -> list[str]:
    columns = {title: analysis.dataset.columns[title] for title in analysis.features}
    return text_columns(columns) if analysis.work.by_meaning else []


def _opening(analysis: Analysis, uploads: list[Upload]) -> list[str]:
    work = analysis.work
    if work.sample:
        lines = [f"graph = {Call('prepare', Call('load_sample', work.name))}"]
    elif (rows := analysis.dataset.rows) is None:
        lines = [f"graph = {graph_call(uploads)}"]
    else:
        lines = [f"table = {uploads[0].table()}", "rows = table.to_pandas()"]
        if not uploads[0].file.stored_as and rows.index.equals(pd.RangeIndex(len(rows))):
            lines[1] = "table = rows = table.to_pandas().reset_index(drop=True)"  # as in older work
        compared = f"rows[{work.features!r}]"
        if texts := _embedded(analysis):
            vectors = ", ".join(f"{k!r}: list(ts.embed_text(rows[{k!r}]))" for k in texts)
            compared += f".assign(**{{{vectors}}})"
        lines.append(f"graph = ts.similarity_graph({compared})")
    if analysis.asked is not analysis.graph:
        lines.append(f"graph = graph.of_kind({analysis.asked.kind!r})")
    return lines


def _labels(analysis: Analysis) -> list[str]:
    pairs = (
        f"    {node!r}: {sorted(known) if analysis.job == 'labels' else known!r},"
        for node, known in analysis.labels.items()
    )
    return ["labels = {", *pairs, "}"] if analysis.labels else []


def _result(analysis: Analysis) -> list[str]:
    features, choice = _features(analysis), analysis.choice
    if analysis.has_one_class:
        return [f"likeness = {Call('rank_similar', _GRAPH, _LABELS, **features)}"]
    if not analysis.seeds:
        count = analysis.work.community_count
        call = Call("find_communities", _GRAPH, n=count, seed=SEED, **features)
    else:
        options = {name: value for name, value in choice.options.items() if value is not None}
        options |= features if choice.method.takes_features else {}
        options |= {"seed": SEED} if choice.method.is_random else {}
        name = FUNCTIONS[analysis.job].__name__ if analysis.job in FUNCTIONS else choice.name
        call = Call(name, _GRAPH, _LABELS, **options)
    file = file_name(analysis, "csv")
    return [
        f"prediction = {call}",
        repr(Call("write_prediction", _Code("prediction"), file, **_looks(analysis))),
    ]


def _features(analysis: Analysis) -> dict[str, Any]:
    def spelled(graph: str, columns: Any) -> Any:
        if isinstance(columns, list):
            return columns
        cells = {k: f"{graph}.attributes[{k!r}]" for k in columns.columns}
        cells |= {k: f"list(ts.embed_text({cells[k]}))" for k in _embedded(analysis) if k in cells}
        table = {title: _Code(code) for title, code in cells.items()}
        return _Code(f"pd.DataFrame({table!r}, list({graph}.nodes))")

    option = analysis.feature_option if analysis.seeds else analysis.own_feature_option
    if (features := option.get("features")) is None:
        return {}
    if isinstance(features, dict):
        return {"features": {k: spelled(f"graph.of_kind({k!r})", v) for k, v in features.items()}}
    return {"features": spelled("graph", features)}


def _looks(analysis: Analysis) -> dict[str, Any]:
    """`export_options`, without those that change nothing in a table."""
    options, column = export_options(analysis), analysis.name_column
    of_communities = () if analysis.seeds else ("class_names", "hollow")
    looks = {name: options[name] for name in of_communities if options[name]}
    if _has_own_columns(analysis):
        looks["columns"] = True
    if is_rows := analysis.dataset.rows is not None:
        looks["table"] = _Code("table")
    if column and (is_rows or column in analysis.asked.attributes):
        cells = f"rows[{column!r}].fillna('')" if is_rows else f"graph.attributes[{column!r}]"
        names = f"[str(k if name in (None, '') else name) for k, name in zip(graph, {cells})]"
        looks["names"] = _Code(names)
    return looks
