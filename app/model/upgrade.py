"""Records of work in earlier formats, each as the next one."""

from typing import Any

import nx_treessl as ts

from .text import counted
from .work import Class, Reading, StoredUpload

FORMER_UPLOAD = "upload"  # the name of the file up to version 2
# In version 2, one set of options served the upload and the node table.
_FOR_NODES = ("node_column", "match_by")
_FOR_BOTH = ("missing", "ignore_case", "decimal", "encoding")
_FOR_ROWS = (
    "format",
    "node_column",
    "missing",
    "header",
    "delimiter",
    "decimal",
    "sheet",
    "encoding",
)


def from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """There a class was only a name, which was coloured by its place in alphabetical order."""
    names = sorted(set(old["seeds"].values()))
    earlier = {name for step in old["undo"] for name in step.values() if name is not None}
    names += sorted(earlier - set(names))
    ids = {name: str(number) for number, name in enumerate(names, 1)}
    colours = dict(zip(names, ts.class_colours(len(names)), strict=True))

    def classes_of(seeds: dict[str, str | None]) -> dict[str, Class]:
        used = set(seeds.values())
        return {ids[name]: Class(name=name, colour=colours[name]) for name in names if name in used}

    undo, seeds = list[Any](), old["seeds"]
    for step in reversed(old["undo"]):
        later, seeds = seeds, seeds | step
        patch = {
            "classes": dict.fromkeys(classes_of(later)) | classes_of(seeds),
            "seeds": {node: ids.get(name) for node, name in step.items()},
        }
        undo.insert(0, (f"Changed {counted(len(step), 'label')}.", patch))

    options = dict(old["method"])
    method = options.pop("name")
    reading = {
        "options": old["read_options"],
        "node_table": old["node_table"],
        "node_table_file": "node-table" if old["node_table"] else None,
        "graph_file": old["graph_file"],
    }
    settings = {"reading": reading, "method": method, f"method {method}": options}
    return {
        "name": old["name"],
        "sample": old["sample"],
        "classes": classes_of(old["seeds"]),
        "seeds": {node: ids[name] for node, name in old["seeds"].items()},
        "proposed": {},
        "skipped": dict.fromkeys(old["skipped"], True),
        "settings": settings | ({"class_columns": ["class"]} if old["sample"] else {}),
        "undo": undo,
        "redo": [],
        "last_class": len(names),
    }


def from_version_2(old: dict[str, Any]) -> dict[str, Any]:
    """There every seed was a class, and a reading was of one upload and at most one node table."""

    def upgraded(tables: dict[str, Any]) -> dict[str, Any]:
        if not (reading := tables.get("settings", {}).get("reading")):
            return tables
        uploads = [] if old["sample"] else _uploads(old["name"], reading)
        reading = Reading(uploads=uploads, graph_file=reading["graph_file"], warnings=[])
        return tables | {"settings": tables["settings"] | {"reading": reading}}

    steps = {way: [(said, upgraded(patch)) for said, patch in old[way]] for way in ("undo", "redo")}
    return upgraded(old) | steps | {"values": {}, "label_sets": {}}


def _uploads(name: str, reading: dict[str, Any]) -> list[StoredUpload]:
    options = reading["options"]

    def only(names: Any) -> dict[str, Any]:
        return {option: value for option, value in options.items() if option in names}

    if options.get("format") == "rows":
        return [StoredUpload(name=name, file=FORMER_UPLOAD, holds="nodes", options=only(_FOR_ROWS))]
    if not (table := reading["node_table"]):
        return [StoredUpload(name=name, file=FORMER_UPLOAD, holds="links", options=options)]
    file, for_links = reading["node_table_file"], only(options.keys() - _FOR_NODES)
    return [
        StoredUpload(name=name, file=FORMER_UPLOAD, holds="links", options=for_links),
        StoredUpload(name=table, file=file, holds="nodes", options=only(_FOR_NODES + _FOR_BOTH)),
    ]
