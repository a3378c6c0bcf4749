import gzip
import io
import json
import random
import zipfile
from contextlib import suppress

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse as sp
from graphs import dense_weights, random_graph
from saved_tables import SAVED
from tables import edges, labels, read, written

import nx_treessl as ts

# Each is the path 1 –(2)– 2 –(1)– 3, with the names Ann, Bo and Cy.
DOCUMENTS = {
    "graphml with a default, keys last": """<graphml><graph edgedefault="undirected">
        <node id="1"><data key="n">Ann</data></node><node id="2"><data key="n">Bo</data></node>
        <node id="3"><data key="n">Cy</data></node><edge source="1" target="2"/>
        <edge source="2" target="3"><data key="w">1</data></edge></graph>
        <key id="n" attr.name="name"/>
        <key id="w" for="edge" attr.name="Weight"><default>2</default></key></graphml>""",
    "yed, nested": """<?xml version="1.0"?><graphml xmlns:y="y">
        <key id="g" for="node" yfiles.type="n"/>
        <graph edgedefault="undirected"><node id="1"><data key="g">
        <y:NodeLabel>Ann</y:NodeLabel></data>
        <graph edgedefault="undirected"><node id="2"><data key="g">
        <y:NodeLabel>Bo</y:NodeLabel></data>
        </node></graph></node><node id="3"><data key="label">Cy</data></node>
        <edge source="1" target="2"><data key="value">2</data></edge><edge source="2" target="3"/>
        </graph></graphml>""",
    "gexf": """<gexf xmlns="http://www.gexf.net/1.3"><graph><nodes><node id="1" label="Ann"/>
        <node id="2" label="Bo"/><node id="3" label="Cy"/></nodes><edges>
        <edge source="1" target="2" weight="2"/><edge source="2" target="3"/></edges>
        </graph></gexf>""",
    "gml": """Creator "x" graph [ stats [ node [ id 9 ] ] node [ id 1 label "&#65;nn" ] # remark
        node [ id 2 label "Bo" graphics [ x 1 ] ] node [ id 3 label "Cy" ]
        edge [ source 1 target 2 ] edge [ source 1 target 2 value 1 ]
        edge [ source 2 target 3 ] ]""",
    "pajek": '% note\n*Vertices 3\n1 "Ann" 0.1 box\n2 Bo\n3 "Cy"\n*Arcs\n*Edges\n1 2 2\n2 3 c Red',
    "pajek matrix": "*Network n\n*vertices 3\n1 Ann\n2 Bo\n3 Cy\n*Matrix\n0 2 0\n2 0 1\n0 1 0",
    "d3 by position": """{"nodes": [{"id": "1", "name": "Ann"}, {"id": "2", "name": "Bo"},
        {"id": "3", "name": "Cy"}], "links": [{"source": 0, "target": 1, "value": 2},
        {"source": 1, "target": 2}]}""",
    "graphology": """{"options": {"type": "undirected"}, "nodes": [
        {"key": 1, "attributes": {"label": "Ann"}}, {"key": 2, "attributes": {"label": "Bo"}},
        {"key": 3, "attributes": {"label": "Cy"}}], "edges": [
        {"source": 1, "target": 2, "attributes": {"weight": 2}}, {"source": 2, "target": 3}]}""",
    "cytoscape list": """[{"data": {"id": "1", "name": "Ann"}}, {"data": {"id": "2", "name": "Bo"}},
        {"data": {"id": "3", "name": "Cy"}}, {"data": {"source": "1", "target": "2", "weight": 2}},
        {"data": {"source": "2", "target": "3"}}]""",
}
MATRIX_MARKET = "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 2\n3 2 1\n"
SIF = "a pp b c\nd\n"


def npz(matrix):
    return written(lambda stream: sp.save_npz(stream, matrix))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_documents_and_their_display_names(name, encoding):
    graph = read(DOCUMENTS[name].encode(encoding))
    assert (edges(graph), graph.directed) == ({("1", "2"): 2, ("2", "3"): 1}, False)
    assert graph.display_names == ("Ann", "Bo", "Cy")
    assert labels("Ann,x\n3,y", graph) == {"1": "x", "3": "y"}


@pytest.mark.parametrize("seed", range(12))
def test_what_networkx_and_scipy_write_is_read(seed):
    G = nx.convert_node_labels_to_integers(random_graph(seed))
    A = nx.to_scipy_sparse_array(G)
    files = [written(write, G) for write in (nx.write_graphml, nx.write_gexf, nx.write_gml)]
    files += [written(nx.write_pajek, nx.relabel_nodes(G, str)), npz(A)]
    files += [json.dumps(data(G)) for data in (nx.node_link_data, nx.cytoscape_data)]
    files.append(written(lambda stream: scipy.io.mmwrite(stream, A)))
    for file in files:
        np.testing.assert_allclose(read(file).to_scipy().toarray(), dense_weights(G), rtol=1e-5)


def test_in_a_mixed_file_an_undirected_edge_adds_its_weight():
    graph = read("*Vertices 3\n*Arcslist\n1 2\n2 1\n*Edges\n2 3 5\n3 3 4")
    assert edges(graph) == {("1", "2"): 2, ("2", "3"): 5, ("3", "3"): 4}
    assert graph.summary()["direction"] == "mixed"


def test_sif_and_matrix_market():
    assert (edges(read(SIF)), len(read(SIF))) == ({("a", "b"): 1, ("a", "c"): 1}, 4)
    assert read("a b\tbinds\tc d", format="sif").nodes == ("a b", "c d")
    assert edges(read(MATRIX_MARKET)) == {("1", "2"): 2, ("2", "3"): 1}


def test_a_display_name_of_two_nodes_is_refused():
    with pytest.raises(ts.InputError, match="'Ann' is the name of several nodes"):
        labels("Ann,x", read("*Vertices 2\n1 Ann\n2 Ann"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("digraph G {\n a -> b\n}", "DOT"),
        (b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        (DOCUMENTS["gexf"][:-30], "cut off"),
        (DOCUMENTS["gml"][:-3], "cut off"),
        (gzip.compress(b"a,b\n" * 99)[:-9], "cut off"),
        ("<html><body>404</body></html>", "HTML"),
        ('{"error": 1}', "no list of links"),
        (b"\x80\x04N.", "pickle"),
        (written(lambda stream: np.savez(stream, shape=np.array([print]))), "sparse matrix"),
    ],
    ids=range(9),
)
def test_other_files_get_one_line_with_the_formats(content, cause):
    with pytest.raises(ts.InputError, match=f"^[^\n]*{cause}[^\n]*GraphML[^\n]*$"):
        read(content)


def far_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    return written(book.save)


def zip_bomb(stream):
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/x", "w") as part,
    ):
        for _ in range(300):
            part.write(bytes(2**20))


@pytest.mark.parametrize(
    "make",
    [
        lambda: gzip.compress(b"a,b\n" * 2**22) * 200,
        lambda: written(zip_bomb),
        far_cell,
        lambda: "*Vertices 9000000000\n",
        lambda: MATRIX_MARKET.replace("3 3", "2000000000 2000000000"),
        lambda: npz(sp.coo_array((10**9, 10**9))),
        lambda: "<graphml>" + "<a>" * 10**5,
        lambda: "graph [ " + "a [ " * 10**5,
        lambda: "[" * 10**5,
    ],
)
def test_files_past_a_limit_are_refused(make):
    with pytest.raises(ts.TooLargeError, match="limit"):
        read(make())


def test_xml_entities_are_neither_expanded_nor_fetched(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    for value in ('"lol"', f'SYSTEM "{secret.as_uri()}"'):
        with pytest.raises(ts.InputError, match="entity 'e'"):
            read(f'<!DOCTYPE g [<!ENTITY e {value}>]><graphml><node id="&e;"/></graphml>')


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        words = [
            b"",
            b'"',
            b"\n",
            b",",
            b" ",
            b"-1",
            b"1e999",
            b"9" * 30,
            b"[",
            b"]",
            b"{}",
            b"null",
            b"#",
        ]
        insert = rng.choice([*words, data[other : other + 12], bytes([rng.randrange(256)])])
        data[at : at + rng.choice([0, 1, 1, 5, 20])] = insert
    return bytes(data)


FUZZED = {
    **DOCUMENTS,
    **SAVED,
    "mtx": MATRIX_MARKET,
    "sif": SIF,
    "npz": npz(sp.eye_array(3).tocsr()),
}
FUZZED["stored"] = written(ts.save_graph, nx.path_graph(3, nx.DiGraph))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FUZZED)
def test_a_damaged_file_gives_a_graph_or_our_own_error(name, rounds=40, seed=0):
    rng, original = random.Random(seed), FUZZED[name]
    original = original.encode() if isinstance(original, str) else original
    for _ in range(rounds):
        data = mutated(original, rng)
        with suppress(ts.InputError):
            graph = read(data)
            assert graph.summary()["nodes"] == len(set(graph.nodes))
        with suppress(ts.InputError):
            assert ts.read_labels(io.BytesIO(data), nx.path_graph(["Bo", "Cy"]))
        for graph in (None, nx.path_graph(["Bo", "Cy"])):
            with suppress(ts.InputError):
                assert ts.read_table(io.BytesIO(data), graph).index.is_unique


def test_a_pajek_project_with_two_networks_is_not_merged():
    network = "*Network n / *Vertices 2 / 1 a / 2 b / *Edges / 1 2 / "
    partition = "*Partition side / *Vertices 2 / 1 / 2 / "
    assert read(network + partition).attributes["side"] == (1, 2)
    with pytest.raises(ts.InputError, match="several networks"):
        read(network + partition + network)


def test_sif_ignores_a_repeated_entry_but_not_another_relation():
    graph = read("a pp b / a pp b c / a pd b")
    assert edges(graph) == {("a", "b"): 2, ("a", "c"): 1}
    assert (graph.summary()["edge_records"], graph.summary()["repeats_merged"]) == (4, 2)


def test_gml_is_undirected_unless_it_says_otherwise():
    links = "".join(f"edge [ source {u} target {v} ] " for u, v in ("12", "21", "23"))
    assert not read(f"graph [ {links} ]").directed
    assert read(f"graph [ directed 1 {links} ]").directed


def test_a_graphology_node_is_its_key():
    graph = read(
        '{"nodes": [{"key": "a", "attributes": {"id": 7}}, {"key": "b", "attributes": {"id": 7}},'
        '{"key": "c"}], "edges": [{"source": "a", "target": "b", "attributes": {"source": "c"}}]}'
    )
    assert (graph.nodes, edges(graph)) == (("a", "b", "c"), {("a", "b"): 1})
    assert graph.attributes["original_id"] == (7, 7, None)


def test_data_on_a_graphml_port_is_not_its_node_s():
    graph = read(
        '<graphml><key id="k" for="all" attr.name="side"/><graph><node id="a"><data key="k">x'
        '</data><port name="p"><data key="k">north</data></port></node><node id="b"><port name="p">'
        '<data key="k">south</data></port></node><edge source="a" target="b"/></graph></graphml>'
    )
    assert graph.attributes["side"] == ("x", None)
