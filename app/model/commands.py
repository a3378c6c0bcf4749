"""Everything that a person can do to a piece of work.

A command takes the work as it is now and the names of its targets, and returns a `Change`. It
never means "the selected one" or "the third", so a stale page cannot make it hit another.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import nx_treessl as ts

from .text import counted, natural_key, shortened, tidy
from .work import Change, Class, Reading, Side, Work


class Node(NamedTuple):
    id: str
    name: str


class Group(NamedTuple):
    """A class that the app proposes."""

    name: str
    seeds: Sequence[str]
    members: Collection[str]


def label(work: Work, nodes: Sequence[Node], class_id: str) -> Change:
    return label_as(work, nodes, _name_of(work, class_id))


def label_as(work: Work, nodes: Sequence[Node], name: str) -> Change:
    """Label with the class of this name, which is made if need be."""
    name = name if name in work.class_ids else _usable(name)
    labels = {node.id: name for node in nodes}
    kind = "" if name in work.class_ids else "the new class "
    said = f"Labelled {_called(nodes)} as {kind}“{name}”.{_replacements(work, labels)}"
    return Change(said, _labelled(work, labels))


def unlabel(work: Work, nodes: Sequence[Node]) -> Change:
    seeds = [node for node in nodes if node.id in work.seeds]
    return Change(f"Removed the label of {_called(seeds)}.", _unlabelled(n.id for n in seeds))


def add_labels(work: Work, labels: Mapping[str, str], source: str) -> Change:
    """Add many labels at once. They replace earlier ones, and a class left with none goes."""
    names = set(labels.values())
    # "watch" joins the class "Watch", unless these labels use both spellings themselves.
    twins = {known.casefold(): known for known in work.class_ids if known not in names}
    joined = {
        name: twins[name.casefold()]
        for name in names
        if name not in work.class_ids and name.casefold() in twins
    }
    labels = {node: joined.get(name, name) for node, name in labels.items()}
    said = f"Took {counted(len(labels), 'label')} from {source}.{_replacements(work, labels)}"
    said += "".join(f" “{name}” joins “{known}”." for name, known in sorted(joined.items()))
    patch = _labelled(work, labels)
    emptied = set(work.seeds.values()) - set({**work.seeds, **patch["seeds"]}.values())
    patch["classes"] |= dict.fromkeys(emptied)
    return Change(said, patch)


def add_column_labels(
    work: Work, labels: Mapping[str, str], column: str, reading: Reading | None
) -> Change:
    """Take labels from a column, and stop learning from it. Rows then have a new `reading`."""
    said, patch = add_labels(work, labels, f"the column “{column}”")
    settings: dict[str, Any] = {"class_columns": sorted({*work.class_columns, column})}
    if column in work.features:
        said += " It is no longer learnt from."
        settings["features"] = [other for other in work.features if other != column]
    return Change(said, {**patch, "settings": settings | ({"reading": reading} if reading else {})})


def accept_groups(work: Work, groups: Sequence[Group]) -> Change:
    """Make seeds of proposed groups, in place of any accepted before.

    The person's own seeds stay, and a group that holds some takes their commonest class. A group
    that was accepted before keeps its class, with the name and the colour that it now has.
    """
    own = {node: name for node, name in work.labels.items() if node not in work.proposed}
    inherited = [_commonest(own, group) or _accepted_before(work, group) for group in groups]
    kept = {work.class_ids[name] for name in (*own.values(), *inherited) if name}
    emptied = {work.seeds[node] for node in work.proposed} - kept
    cleared = {**_unlabelled(work.proposed), "classes": dict.fromkeys(emptied)}
    work = work.after(Change("", cleared))
    labels, taken = dict[str, str](), set(work.class_ids)
    for group, name in zip(groups, inherited, strict=True):
        name = name or _unused(tidy(group.name), taken)
        taken.add(name)
        labels |= {node: name for node in group.seeds if node not in own}
    patch = _labelled(work, labels, order=dict.fromkeys(labels.values()))
    patch["proposed"] = dict.fromkeys(labels, True)
    said = f"Made {counted(len(labels), 'seed')} from {counted(len(groups), 'group')}."
    if cleared["seeds"]:
        said += " They replace those accepted before."
    return Change(said, {table: cleared[table] | patch[table] for table in cleared})


def _commonest(labels: Mapping[str, str], group: Group) -> str | None:
    votes = Counter(name for node, name in labels.items() if node in group.members)
    return max(votes, key=votes.__getitem__, default=None)


def _accepted_before(work: Work, group: Group) -> str | None:
    """The class that was made from this group, or from one that is mostly within it."""
    proposed = {node: work.labels[node] for node in work.proposed}
    name = _commonest(proposed, group)
    inside = [node in group.members for node, known in proposed.items() if known == name]
    is_same = all(proposed.get(node) == name for node in group.seeds)
    return name if is_same or 2 * sum(inside) > len(inside) else None


def skip(work: Work, node: Node) -> Change:
    return Change(f"Skipped {_called([node])}.", {"skipped": {node.id: True}})


def forget_skips(work: Work) -> Change:
    said = f"Let {counted(len(work.skipped), 'skipped node')} be suggested again."
    return Change(said, {"skipped": dict.fromkeys(work.skipped)})


def rename_class(work: Work, class_id: str, name: str) -> Change:
    """Rename a class. The name of another class merges it into that one."""
    old, name = _name_of(work, class_id), _usable(name)
    if work.class_ids.get(name, class_id) != class_id:
        return merge_classes(work, class_id, work.class_ids[name])
    renamed = work.classes[class_id] | {"name": name}
    return Change(f"Renamed “{old}” to “{name}”.", {"classes": {class_id: renamed}})


def recolour_class(work: Work, class_id: str, colour: str) -> Change:
    said = f"Changed the colour of “{_name_of(work, class_id)}”."
    if not re.fullmatch("#[0-9a-f]{6}", colour):
        raise ts.InputError(f"a colour must be written like #0072b2, not {colour!r}")
    return Change(said, {"classes": {class_id: work.classes[class_id] | {"colour": colour}}})


def merge_classes(work: Work, class_id: str, into: str) -> Change:
    said = f"Merged “{_name_of(work, class_id)}” into “{_name_of(work, into)}”."
    if class_id == into:
        raise ts.InputError("a class cannot be merged into itself")
    moved = dict.fromkeys(_seeds_of(work, class_id), into)
    return Change(said, {"classes": {class_id: None}, "seeds": moved})


def remove_class(work: Work, class_id: str) -> Change:
    name, seeds = _name_of(work, class_id), _seeds_of(work, class_id)
    said = f"Removed the class “{name}” and its {counted(len(seeds), 'seed')}."
    return Change(said, {"classes": {class_id: None}, **_unlabelled(seeds)})


def choose_method(work: Work, side: Side, name: str) -> Change:
    """Use a method, or compare with it. A new rival starts with the first side's options."""
    settings: dict[str, Any] = {side: name}
    if side == "rival" and f"rival {name}" not in work.settings:
        settings[f"rival {name}"] = work.settings.get(f"method {name}")
    verb = "Chose" if side == "method" else "Chose to compare with"
    return Change(f"{verb} {ts.METHODS[name].title}.", {"settings": settings})


def set_options(work: Work, side: Side, name: str, options: Mapping[str, Any]) -> Change:
    """Set some options of the method `name`, and leave the others as they are."""
    key = f"{side} {name}"
    values = ", ".join(f"{option} to {value}" for option, value in options.items())
    said = f"Set {values} for {ts.METHODS[name].title}{' in the comparison' * (side == 'rival')}."
    return Change(said, {"settings": {key: work.settings.get(key, {}) | dict(options)}})


def learn_from(work: Work, columns: Sequence[str], reading: Reading | None) -> Change:
    """Choose the columns to learn from. Rows then have a new `reading`, joined by these."""
    if cheats := [column for column in columns if column in work.class_columns]:
        raise ts.InputError(f"“{cheats[0]}” holds the classes, so it cannot be learnt from")
    settings = {"features": list(columns) or None} | ({"reading": reading} if reading else {})
    return Change(f"Chose {counted(len(columns), 'column')} to learn from.", {"settings": settings})


def name_nodes_by(work: Work, column: str) -> Change:
    said = f"Named the nodes by {f'“{column}”' if column else 'their ids'}."
    return Change(said, {"settings": {"name_column": column}})


def set_community_count(work: Work, count: int | None) -> Change:
    wanted = (
        counted(count, "community", "communities") if count else "the communities that fit best"
    )
    return Change(f"Asked for {wanted}.", {"settings": {"community_count": count}})


def use_reading(work: Work, reading: Reading, features: Sequence[str], said: str) -> Change:
    """Switch to another reading of the file. Seeds of nodes that it lacks are kept."""
    settings = {"reading": reading, "features": list(features) or None, "community_count": None}
    return Change(said, {"settings": settings})


def _labelled(
    work: Work, labels: Mapping[str, str], order: Iterable[str] | None = None
) -> dict[str, dict[str, Any]]:
    """The patch that gives nodes these class names. New classes take colours that are free."""
    names = sorted(set(labels.values()), key=natural_key) if order is None else order
    new = [name for name in names if name not in work.class_ids]
    used = set(work.colours.values())
    free = [c for c in ts.class_colours(len(used) + len(new)) if c not in used]
    classes = {
        str(work.last_class + 1 + at): Class(name=name, colour=free[at % len(free)])
        for at, name in enumerate(new)
    }
    ids = work.class_ids | {known["name"]: key for key, known in classes.items()}
    return {
        "classes": classes,
        "seeds": {node: ids[name] for node, name in labels.items()},
        "proposed": dict.fromkeys(labels),
    }


def _replacements(work: Work, labels: Mapping[str, str]) -> str:
    count = sum(work.labels.get(node, name) != name for node, name in labels.items())
    return f" This replaced {counted(count, 'earlier label')}." if count else ""


def _unlabelled(nodes: Iterable[str]) -> dict[str, dict[str, Any]]:
    gone = dict.fromkeys(nodes)
    return {"seeds": gone, "proposed": gone}


def _name_of(work: Work, class_id: str) -> str:
    if class_id not in work.classes:
        raise ts.InputError("that class no longer exists")
    return work.classes[class_id]["name"]


def _seeds_of(work: Work, class_id: str) -> list[str]:
    return [node for node, key in work.seeds.items() if key == class_id]


def _usable(name: str) -> str:
    if not tidy(name):
        raise ts.InputError("a class needs a name")
    return tidy(name)


def _unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *numbered) if free not in taken)


def _called(nodes: Sequence[Node]) -> str:
    return shortened(nodes[0].name) if len(nodes) == 1 else counted(len(nodes), "node")
