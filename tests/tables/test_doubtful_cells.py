"""Cells that can be read in two ways, and spellings that systems have of their own."""

import pytest
from tables import edges, file, labels, named, read

import nx_treessl as ts


@pytest.mark.parametrize(
    "text",
    [
        "test1,test2,admitted / 34,78,0 / 30,43,0 / 60,86,1 / 79,75,1 / 84,43,1",
        "score_a,score_b,won / 0,1,0 / 2,2,0 / 3,1,1 / 1,1,0 / 2,0,1",
        "x,y,cluster / 1,2,a / 2,3,a / 8,9,b / 9,8,b / 3,1,a",
        "age,income / 34,50000 / 41,62000 / 29,31000 / 34,44000",
        "q1,q2,q3 / 1,2,3 / 2,2,5 / 4,5,4 / 3,3,1 / 5,4,4 / 1,1,2 / 2,3,3 / 4,4,4",
    ],
)
def test_measurements_are_not_taken_for_ends(text):
    with pytest.raises(ts.InputError, match="or measurements") as asked:
        read(text)
    assert edges(read(text, **asked.value.choices[0].options))


@pytest.mark.parametrize(
    ("ann", "bo", "cy", "mark"),
    [
        ("a@example.org", "b@example.org", "c@example.org", " "),
        ("Lee, Ann <a@example.org>", "Kim, Bo <b@example.org>", "Wu, Cy <c@example.org>", "; "),
        ("Ann <a@example.org>", "b@example.org", "Cy Wu <c@example.org>", ", "),
    ],
)
def test_lists_of_mail_addresses(ann, bo, cy, mark):
    text = f'From,To / "{ann}","{bo}{mark}{cy}" / "{bo}","{ann}"'
    with pytest.raises(ts.InputError, match="a list of nodes"):
        read(text)
    assert set(read(text, columns={"To": "list"})) == {ann, bo, cy}


@pytest.mark.parametrize("cell", ["W2 W3", "W2\nW3", "{W2,W3}"])
def test_lists_of_codes(cell):
    text = f'source,target / W1,"{cell}" / W2,W3'
    with pytest.raises(ts.InputError, match="a list of nodes"):
        read(text)
    assert len(edges(read(text, columns={"target": "list"}))) == 3


def test_codes_with_spaces_are_one_node():
    assert len(read("from,to / DE12 3456,GB98 7654 / GB98 7654,{0A1B-22}")) == 3


def test_the_id_of_a_row_is_no_end():
    pairs = [(u, (u + step) % 40) for u in range(40) for step in (1, 7)]
    rows = [f"{at + 100},{u + 999},{v + 999},G{u},G{v}" for at, (u, v) in enumerate(pairs)]
    header = "#Interaction ID,Gene A,Gene B,Symbol A,Symbol B"
    try:
        ends = read(" / ".join([header, *rows])).summary()["columns"]
    except ts.InputError as error:
        ends = error.choices[0].options
    assert (ends["source"], ends["target"]) in [("Gene A", "Gene B"), ("Symbol A", "Symbol B")]


@pytest.mark.parametrize("mark", ["-", ".", "(blank)", "#NV", "#WERT!", "#¡VALOR!"])
def test_a_placeholder_among_classes(mark):
    text = f"node,class / 1,spam / 2,{mark} / 3,ham"
    with pytest.raises(ts.InputError, match="could mark the nodes that have none"):
        labels(text)
    assert named(labels(text, missing=mark)) == {"1": "spam", "3": "ham"}
    assert named(labels(text, missing=""))["2"] == mark


@pytest.mark.parametrize("classes", [("+", "-"), ("#AI", "#ML"), ("(a)", "(b)")])
def test_classes_that_only_look_like_placeholders(classes):
    assert tuple(labels("node,class / 1,{} / 2,{}".format(*classes)).values()) == classes


def test_a_dash_as_an_end():
    text = "source,target / a,- / b,a / c,-"
    with pytest.raises(ts.InputError, match="if - is a node"):
        read(text)
    assert edges(read(text, missing="-")) == {("a", "b"): 1}
    assert "-" in read(text, missing="")


def test_round_ids_as_r_writes_them():
    graph = read("from,to / 99999,100000 / 1e+05,1.1e+07")
    assert set(graph) == {"99999", "100000", "11000000"}
    assert labels("node,class / 1e+05,a / 99999,b", graph) == {"100000": "a", "99999": "b"}


def test_the_decimal_mark_between_semicolons():
    def sales(price, **options):
        text = f"id;sales;price / a;1.234;{price} / b;980;3"
        return ts.read_table(file(text), **options)["sales"].tolist()

    assert sales("2,5") == sales("2", decimal=",") == [1234, 980]
    assert sales("2.5") == [1.234, 980]
    with pytest.raises(ts.InputError, match="decimal="):
        sales("2")


def test_options_on_a_matrix():
    text = ",a,b,c / a,NA,1,0 / b,1,NA,2 / c,0,2,NA"
    assert edges(read(text, missing="NA")) == {("a", "b"): 1, ("b", "c"): 2}
    with pytest.raises(ts.InputError, match="ignore_case= does not apply"):
        read(text, missing="NA", ignore_case=True)
    nodes = file("id,age / a,1 / b,2 / c,3")
    assert len(read(text, missing="NA", ignore_case=True, nodes=nodes)) == 3
