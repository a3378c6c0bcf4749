"""The commands on a piece of work, with no disk and no browser."""

import random

import pytest

import nx_treessl as ts
from nx_treessl.app.model import commands
from nx_treessl.app.model.commands import Group, Node
from nx_treessl.app.model.text import natural_key
from nx_treessl.app.model.work import TABLES, UNDO_STEPS, Work


def do(work, command, *args):
    return work.after(command(work, *args))


def nodes(*ids):
    return [Node(node, node.upper()) for node in ids]


def content(work):
    return [getattr(work, table) for table in TABLES]


@pytest.fixture
def work():
    return do(Work("w"), commands.add_labels, {"a": "mid", "b": "mid", "c": "top", "d": "zed"}, "f")


def test_a_class_that_is_renamed_to_sort_first_is_still_the_one_that_goes(work):
    zed = work.class_ids["zed"]
    work = do(do(work, commands.rename_class, zed, "alpha"), commands.rename_class, zed, "beta")
    assert work.labels == {"a": "mid", "b": "mid", "c": "top", "d": "beta"}
    assert do(work, commands.remove_class, zed).labels == {"a": "mid", "b": "mid", "c": "top"}


def test_colours_stay_through_renames_merges_and_new_classes(work):
    before, ids = work.colours, work.class_ids
    work = do(work, commands.rename_class, ids["zed"], "alpha")
    work = do(work, commands.label_as, nodes("e"), "aardvark")
    work = do(work, commands.merge_classes, ids["mid"], ids["top"])
    assert work.colours.items() >= {"top": before["top"], "alpha": before["zed"]}.items()
    assert work.colours["aardvark"] not in before.values()


def test_the_name_of_another_class_merges_the_two(work):
    work = do(work, commands.rename_class, work.class_ids["mid"], "  top ")
    assert (list(work.class_ids), work.undo[-1].said) == (
        ["top", "zed"],
        "Merged “mid” into “top”.",
    )


def test_a_command_for_a_class_that_has_gone_hits_no_other(work):
    zed = work.class_ids["zed"]
    work = do(do(work, commands.remove_class, zed), commands.label_as, nodes("e"), "new")
    for command, *args in [
        (commands.remove_class, zed),
        (commands.rename_class, zed, "x"),
        (commands.recolour_class, zed, "#000000"),
        (commands.merge_classes, work.class_ids["top"], zed),
        (commands.label, nodes("a"), zed),
    ]:
        with pytest.raises(ts.InputError, match="no longer exists"):
            command(work, *args)


def test_an_undone_class_does_not_give_its_id_to_the_next(work):
    made = do(work, commands.label_as, nodes("e"), "one")
    again = do(made.undone(), commands.label_as, nodes("e"), "two")
    assert made.class_ids["one"] != again.class_ids["two"]


def test_a_class_needs_a_name(work):
    with pytest.raises(ts.InputError, match="needs a name"):
        commands.rename_class(work, work.class_ids["mid"], " \n")


def test_doing_a_thing_twice_is_one_step(work):
    once = do(work, commands.skip, Node("e", "E"))
    assert do(once, commands.skip, Node("e", "E")) is once


def test_undo_after_a_skip_takes_back_the_skip(work):
    undone = do(work, commands.skip, Node("e", "E")).undone()
    assert (undone.skipped, undone.labels) == ({}, work.labels)
    assert undone.redone().skipped == {"e": True}


def test_a_new_step_drops_redo_and_old_steps_fall_away(work):
    work = work.undone()
    for number in range(UNDO_STEPS + 5):
        work = do(work, commands.skip, Node(str(number), ""))
    assert (len(work.undo), work.redo) == (UNDO_STEPS, ())


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_commands_can_be_undone_and_redone(work, seed):
    rng, states = random.Random(seed), [work]
    for _ in range(40):
        some, name = nodes(*rng.sample("abcdefgh", 2)), rng.choice("pqrs")
        steps = [
            (commands.label_as, some, name),
            (commands.unlabel, some),
            (commands.skip, some[0]),
            (commands.forget_skips,),
            (commands.accept_groups, [Group(name, [node.id], {node.id}) for node in some]),
            (commands.set_options, "method", "generalized_ssl", {"alpha": rng.random()}),
        ]
        for key in rng.sample(list(work.classes), min(len(work.classes), 1)):
            steps += [(commands.rename_class, key, name), (commands.remove_class, key)]
        if (work := do(work, *rng.choice(steps))) is not states[-1]:
            states.append(work)
        assert len(work.class_ids) == len(set(work.colours.values())) == len(work.classes)
        assert work.proposed.keys() <= work.labels.keys()
    for state in reversed(states[:-1]):
        work = work.undone()
        assert content(work) == content(state)
    for state in states[1:]:
        work = work.redone()
        assert content(work) == content(state)


def test_labels_in_bulk_say_what_they_replace_and_join(work):
    work = do(work, commands.add_labels, {"a": "Top", "e": "new"}, "more.csv")
    assert (work.labels["a"], list(work.class_ids)) == ("top", ["mid", "top", "zed", "new"])
    assert work.undo[-1].said == (
        "Took 2 labels from more.csv. This replaced 1 earlier label. “Top” joins “top”."
    )
    assert "zed" not in do(work, commands.add_labels, {"d": "new"}, "more.csv").class_ids


def test_groups_accepted_again_replace_the_first_and_spare_the_person_s_seeds():
    work = do(Work("w"), commands.accept_groups, [Group("A", "ab", "ab"), Group("C", "cd", "cd")])
    work = do(work, commands.label_as, nodes("b"), "mine")
    groups = [Group("E", "ef", "ef"), Group("E", "g", "g"), Group("H", "h", "bh")]
    work = do(work, commands.accept_groups, groups)
    assert work.labels == {"b": "mine", "e": "E", "f": "E", "g": "E (2)", "h": "mine"}
    assert list(work.class_ids) == ["mine", "E", "E (2)"]


def test_the_same_groups_accepted_again_keep_their_classes():
    groups = [Group("A", "ab", "abx"), Group("C", "cd", "cdy"), Group("E", "ef", "efz")]
    work = do(Work("w"), commands.accept_groups, groups)
    work = do(work, commands.rename_class, work.class_ids["A"], "Starks")
    work = do(work, commands.merge_classes, work.class_ids["E"], work.class_ids["C"])
    assert do(work, commands.accept_groups, groups) is work
    work = do(work, commands.accept_groups, [Group("X", "x", "abx"), Group("Y", "y", "cy")])
    assert work.labels == {"x": "Starks", "y": "Y"}


def test_a_class_keeps_its_key_and_a_digit_is_its_own():
    def keys():
        return {known["name"]: known["key"] for known in work.listed_classes()}

    work, before = Work("w"), {}
    for name in ["11", "2", "1", "other", "0", *"abcdefg"]:
        work = do(work, commands.label_as, nodes(name), name)
        assert keys().items() >= before.items()
        before = keys()
    assert [before[name] for name in "012g"] == ["0", "1", "2", None]
    work = do(work, commands.remove_class, work.class_ids["other"])
    assert keys() == {k: v for k, v in before.items() if k != "other"} | {"f": before["other"]}


def test_options_stay_with_their_method_and_a_rival_starts_from_them(work):
    trees = "tree_ensemble_predict"
    work = do(work, commands.set_options, "method", trees, {"n_trees": 500})
    work = do(work, commands.set_options, "method", trees, {"tree": "spt"})
    for name in ("generalized_ssl", trees):
        work = do(work, commands.choose_method, "method", name)
    assert work.choice().options == {"tree": "spt", "n_trees": 500, "learner": "harmonic"}
    assert work.choice("rival").name != trees
    work = do(work, commands.choose_method, "rival", trees)
    assert work.choice("rival") == work.choice()
    work = do(work, commands.set_options, "rival", trees, {"n_trees": 3})
    assert [work.choice(side).options["n_trees"] for side in ("method", "rival")] == [500, 3]
    for name in ("generalized_ssl", trees):
        work = do(work, commands.choose_method, "rival", name)
    assert work.choice("rival").options["n_trees"] == 3


def test_a_column_of_classes_cannot_be_learnt_from(work):
    work = do(work, commands.learn_from, ["age", "team"], None)
    work = do(work, commands.add_column_labels, {"a": "x"}, "team", None)
    assert work.features == ["age"]
    with pytest.raises(ts.InputError, match="holds the classes"):
        commands.learn_from(work, ["team"], None)


def test_numbers_sort_as_numbers():
    names = ["-3", "0.25", "0.5", "2", "10", "Room 9", "room 10", "room 10b"]
    assert sorted(random.Random(0).sample(names, len(names)), key=natural_key) == names
