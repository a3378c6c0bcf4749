"""Errors name their options as each interface spells them."""

import io
import pickle

import networkx as nx
import pytest

import nx_treessl as ts


def error_of(call, *arguments):
    with pytest.raises(ts.InputError) as raised:
        call(*arguments)
    return raised.value


def test_an_option_is_respelled_and_the_user_s_text_is_not():
    file = io.BytesIO(b"node,class_column=,q\n0,a,b\n1,a,b\n2,c,d\n")
    error = error_of(ts.read_labels, file, nx.path_graph(3))
    for same in (error, pickle.loads(pickle.dumps(error))):
        assert same.options == ("class_column",)
        assert same.spelled({}) == str(same)
        spelled = same.spelled({"class_column": "the Class column box"})
        assert "with the Class column box" in spelled
        assert "'class_column='" in spelled


def test_side_advice_is_left_out_where_its_option_does_not_exist(here):
    ts.write_labels({0: "a"}, "labels.csv")
    error = error_of(ts.write_labels, ts.read_labels("labels.csv", nx.path_graph(2)), "labels.csv")
    assert str(error).endswith("choose another name, or pass overwrite=True")
    assert error.spelled({"output": "--output"}).endswith("choose another name")
