"""Records of work in earlier formats, as the current one."""

from typing import Any

import nx_treessl as ts

from .text import counted
from .work import Class, Reading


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
    reading = Reading(
        options=old["read_options"],
        node_table=old["node_table"],
        node_table_file="node-table" if old["node_table"] else None,
        graph_file=old["graph_file"],
    )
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
