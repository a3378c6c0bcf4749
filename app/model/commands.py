"""Everything that a person can do to a piece of work.

A command takes the work as it is now and the names of its targets, and returns a `Change`. It
never means "the selected one" or "the third", so a stale page cannot make it hit another.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import nx_treessl as ts

from .text import counted, natural_key, number_text, shortened, tidy
from .work import JOBS, NODE_TABLES, Change, Class, Reading, Side, Work

_NOUNS = {"classes": "label", "numbers": "value", "labels": "labels"}


class Node(NamedTuple):
    id: str
    name: str


class Group(NamedTuple):
    """A class that the app proposes."""

    name: str
    seeds: Sequence[str]
    members: Collection[str]


def label(work: Work, nodes: Sequence[Node], class_id: str) -> Change:
    """Give nodes a class. Where they have several labels, add it, or remove it if all have it."""
    name = _name_of(work, class_id)
    if work.job == "labels" and all(name in work.known.get(node.id, ()) for node in nodes):
        sets = {node.id: work.known[node.id] - {name} for node in nodes}
        return Change(f"Removed “{name}” from {_called(nodes)}.", _seeded(work, sets))
    return label_as(work, nodes, name)


def label_as(work: Work, nodes: Sequence[Node], name: str) -> Change:
    """Label with the class of this name, which is made if need be."""
    name = name if name in work.class_ids else _usable(name)
    if work.job == "labels":
        sets = {node.id: {name, *work.known.get(node.id, ())} for node in nodes}
        kind = "" if name in work.class_ids else "the new label "
        return Change(f"Added {kind}“{name}” to {_called(nodes)}.", _seeded(work, sets))
    labels = {node.id: name for node in nodes}
    kind = "" if name in work.class_ids else "the new class "
    said = f"Labelled {_called(nodes)} as {kind}“{name}”.{_replacements(work, labels)}"
    return Change(said, _labelled(work, labels))


def give_no_labels(work: Work, nodes: Sequence[Node]) -> Change:
    sets = {node.id: () for node in nodes}
    return Change(f"Gave {_called(nodes)} none of the labels.", _seeded(work, sets))


def give_value(work: Work, nodes: Sequence[Node], value: float) -> Change:
    values = {node.id: value for node in nodes}
    said = f"Gave {_called(nodes)} the value {number_text(value, 12)}."
    return Change(said + _replacements(work, values), {"values": values})


def unlabel(work: Work, nodes: Sequence[Node]) -> Change:
    seeds = [node for node in nodes if node.id in work.known]
    said = f"Removed the {_NOUNS[work.job]} of {_called(seeds)}."
    return Change(said, _seeded(work, dict.fromkeys(node.id for node in seeds)))


def add_labels(work: Work, labels: Mapping[str, Any], source: str) -> Change:
    """Add many seeds at once. They replace earlier ones, and a class left with none goes."""
    joined = {}
    if work.job == "classes":
        names = set(labels.values())
        # "watch" joins the class "Watch", unless these labels use both spellings themselves.
        twins = {known.casefold(): known for known in work.class_ids if known not in names}
        new = (name for name in names if name not in work.class_ids)
        joined = {name: twins[name.casefold()] for name in new if name.casefold() in twins}
        labels = {node: joined.get(name, name) for node, name in labels.items()}
    noun = ("set of labels", "sets of labels") if work.job == "labels" else (_NOUNS[work.job],)
    said = f"Took {counted(len(labels), *noun)} from {source}."
    said += _replacements(work, labels)
    said += "".join(f" “{name}” joins “{known}”." for name, known in sorted(joined.items()))
    patch = _seeded(work, labels)
    emptied = _classes_in_use(work) - _classes_in_use(work.after(Change("", patch)))
    return Change(said, {**patch, "classes": patch.get("classes", {}) | dict.fromkeys(emptied)})


def add_column_labels(
    work: Work, labels: Mapping[str, Any], column: str, reading: Reading | None
) -> Change:
    """Take labels from a column, and stop learning from it. Rows then have a new `reading`."""
    said, patch = add_labels(work, labels, f"the column “{column}”")
    settings: dict[str, Any] = {"class_columns": sorted({*work.class_columns, column})}
    if column in work.features:
        said += " It is no longer learnt from."
        settings["features"] = [other for other in work.features if other != column]
    return Change(said, {**patch, "settings": settings | ({"reading": reading} if reading else {})})


def follow_column(work: Work, old: Mapping[str, Any], new: Mapping[str, Any]) -> Change:
    """Bring the seeds up to date with a column that they were taken from.

    A class that has been renamed keeps its new name, and a seed that was corrected stays.
    """
    became = defaultdict[Any, Counter[Any]](Counter)
    for node, label in old.items():
        if work.job == "classes" and node in work.known:
            became[label][work.known[node]] += 1
    now = {
        k: k if k in work.class_ids else votes.most_common(1)[0][0] for k, votes in became.items()
    }
    changes = {
        node: now.get(new.get(node), new.get(node))
        for node in {**old, **new}
        if old.get(node) != new.get(node)
        and work.known.get(node) == now.get(old.get(node), old.get(node))
    }
    said = f"{counted(len(changes), 'seed')} followed it." if changes else ""
    return Change(said, _seeded(work, changes))


def accept_groups(work: Work, groups: Sequence[Group]) -> Change:
    """Make seeds of proposed groups, in place of any accepted before.

    The person's own seeds stay, and a group that holds some takes their commonest class. A group
    that was accepted before keeps its class, with the name and the colour that it now has.
    """
    own = {node: name for node, name in work.labels.items() if node not in work.proposed}
    inherited = [_commonest(own, group) or _accepted_before(work, group) for group in groups]
    kept = {work.class_ids[name] for name in (*own.values(), *inherited) if name}
    emptied = {work.seeds[node] for node in work.proposed} - kept.union(*work.label_sets.values())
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
    return Change(
        said, {"classes": {class_id: None}, "seeds": moved, **_in_sets(work, class_id, into)}
    )


def remove_class(work: Work, class_id: str) -> Change:
    name, seeds = _name_of(work, class_id), _seeds_of(work, class_id)
    sets = _in_sets(work, class_id, None)
    said = f"Removed the class “{name}” and its {counted(len(seeds), 'seed')}."
    if work.job == "labels":
        said = f"Removed the label “{name}” from {counted(len(sets['label_sets']), 'node')}."
    return Change(said, {"classes": {class_id: None}, **_unlabelled(seeds), **sets})


def choose_job(work: Work, job: str) -> Change:
    """The seeds of the other jobs are kept. The first sets of labels are the classes so far."""
    sought = {"classes": "a class", "numbers": "a number", "labels": "several labels"}[job]
    patch: dict[str, Any] = {"settings": {"job": job}}
    if job == "labels" and not work.label_sets:
        patch["label_sets"] = {node: [key] for node, key in work.seeds.items()}
    return Change(f"Chose to find {sought} for each node.", patch)


def choose_kind(work: Work, kind: str) -> Change:
    settings = {"kind": kind, "community_count": None}
    return Change(f"Chose the nodes of the kind “{kind}”.", {"settings": settings})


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


def read_by_meaning(work: Work, is_on: bool, reading: Reading | None) -> Change:
    settings = {"by_meaning": is_on or None} | ({"reading": reading} if reading else {})
    return Change(
        f"Chose to compare texts by {'meaning' if is_on else 'words'}.", {"settings": settings}
    )


def name_nodes_by(work: Work, column: str) -> Change:
    said = f"Named the nodes by {f'“{column}”' if column else 'their ids'}."
    return Change(said, {"settings": {"name_column": column}})


def set_community_count(work: Work, count: int | None) -> Change:
    wanted = (
        counted(count, "community", "communities") if count else "the communities that fit best"
    )
    return Change(f"Asked for {wanted}.", {"settings": {"community_count": count}})


def use_reading(
    work: Work, reading: Reading, features: Sequence[str], renamed: Mapping[str, str], said: str
) -> Change:
    """Switch to another reading, where some nodes are `renamed`. Seeds that it lacks are kept."""
    settings = {"reading": reading, "features": list(features) or None, "community_count": None}
    patch: dict[str, Any] = {"settings": settings}
    for name in NODE_TABLES:
        moved = {node: known for node, known in getattr(work, name).items() if node in renamed}
        patch[name] = dict.fromkeys(moved) | {renamed[k]: known for k, known in moved.items()}
    return Change(said, patch)


def in_turn(work: Work, *steps: Callable[[Work], Change]) -> Change:
    """Several commands as one step, which a single Undo takes back."""
    sentences, whole = [], defaultdict[str, dict[str, Any]](dict)
    for step in steps:
        work = work.after(change := step(work))
        sentences.append(change.said)
        for table, entries in change.patch.items():
            whole[table] |= entries
    return Change(" ".join(filter(None, sentences)), whole)


def _seeded(work: Work, seeds: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The patch that gives nodes what the job asks for, or with None takes it from them."""
    given = {node: known for node, known in seeds.items() if known is not None}
    if work.job == "classes":
        patch = _labelled(work, given)
        patch["proposed"] = dict.fromkeys(seeds)
    elif work.job == "labels":
        classes, ids = _with_classes(work, sorted(set().union(*given.values()), key=natural_key))
        sets = {node: sorted(ids[name] for name in names) for node, names in given.items()}
        patch = {"classes": classes, "label_sets": sets}
    else:
        patch = {"values": given}
    table = JOBS[work.job]
    return patch | {table: dict.fromkeys(seeds) | patch[table]}


def _labelled(
    work: Work, labels: Mapping[str, str], order: Iterable[str] | None = None
) -> dict[str, dict[str, Any]]:
    """The patch that gives nodes these class names."""
    names = sorted(set(labels.values()), key=natural_key) if order is None else order
    classes, ids = _with_classes(work, names)
    return {
        "classes": classes,
        "seeds": {node: ids[name] for node, name in labels.items()},
        "proposed": dict.fromkeys(labels),
    }


def _with_classes(work: Work, names: Iterable[str]) -> tuple[dict[str, Any], dict[str, str]]:
    """The classes to make for these names, in colours that are free, and then every class's id."""
    new = [name for name in names if name not in work.class_ids]
    used = set(work.colours.values())
    free = [c for c in ts.class_colours(len(used) + len(new)) if c not in used]
    classes = {
        str(work.last_class + 1 + at): Class(name=name, colour=free[at % len(free)])
        for at, name in enumerate(new)
    }
    return classes, work.class_ids | {known["name"]: key for key, known in classes.items()}


def _classes_in_use(work: Work) -> set[str]:
    return set(work.seeds.values()).union(*work.label_sets.values())


def _in_sets(work: Work, class_id: str, instead: str | None) -> dict[str, dict[str, list[str]]]:
    """The patch that takes a class out of the sets of labels, and puts in another."""
    added = {instead} if instead else set()
    holding = ((node, ids) for node, ids in work.label_sets.items() if class_id in ids)
    return {"label_sets": {node: sorted(set(ids) - {class_id} | added) for node, ids in holding}}


def _replacements(work: Work, labels: Mapping[str, Any]) -> str:
    count = sum(work.known.get(node, known) != known for node, known in labels.items())
    noun = "earlier value" if work.job == "numbers" else "earlier label"
    return f" This replaced {counted(count, noun)}." if count else ""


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
