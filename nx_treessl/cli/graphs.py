"""The commands about a graph itself."""

import json
from argparse import Namespace

import numpy as np

import nx_treessl as ts

from ..trees.sampling import TREE_KINDS
from .command import command, option
from .messages import say
from .output import (
    check_not_an_input,
    check_output,
    output_options,
    print_result,
    write_rows,
)
from .reading import (
    cluster_options,
    find_nodes,
    graph_options,
    load_graph,
)


@command(
    ["edges.csv --nodes Ada Bo Cy --tree spt", "edges.csv --diagonal"],
    graph_options,
    output_options,
    option("--nodes", nargs="+", metavar="NODE", help="the rows and columns (all)"),
    option("--tree", choices=TREE_KINDS, help="the kind of spanning tree (mst)"),
    option("--root", metavar="NODE", help="the root of a shortest-path tree"),
    option(
        "--diagonal",
        action="store_true",
        help="only the diagonal: of the graph itself, unless --tree is given",
    ),
)
def kernel(args: Namespace) -> None:
    """write the resistance kernel of a spanning tree, or the graph's diagonal"""
    check_output(args)
    graph = load_graph(args)
    nodes = find_nodes(graph, args.nodes, args.match_by) if args.nodes else list(graph.nodes)
    root = None if args.root is None else find_nodes(graph, [args.root], args.match_by)[0]
    tree = {"tree": args.tree or "mst", "root": root, "seed": args.seed}
    if not args.diagonal:
        nodes = list(dict.fromkeys(nodes))
        block = ts.resistance_tree_kernel(graph, nodes, **tree)
        return write_rows(
            args, graph, nodes, dict(zip(map(str, nodes), block, strict=True)), named=False
        )
    diagonal = ts.kernel_diagonal(
        ts.spanning_tree(graph, **tree) if args.tree else graph, seed=args.seed
    )
    say(f"estimated, with a mean error of {diagonal.error:.2%}" if diagonal.error else "exact")
    return write_rows(
        args, graph, nodes, {"diagonal": np.array([diagonal[node] for node in nodes])}
    )


@command(
    ["export.xlsx", "edges.txt --json"],
    graph_options,
    cluster_options,
    option("--json", action="store_true", help="print JSON"),
)
def info(args: Namespace) -> None:
    """show how a file is read"""
    graph = load_graph(args)
    summary = graph.summary() | {"attributes": list(graph.attributes)}
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in summary.items())
    print_result(json.dumps(summary) if args.json else "\n".join(lines))


@command(
    ["large.csv.gz large.treessl"],
    graph_options,
    option("output", metavar="OUT", help="the file to write"),
)
def save(args: Namespace) -> None:
    """store a graph in a file that opens at once"""
    check_not_an_input(args)
    graph = load_graph(args)
    ts.save_graph(graph, args.output)
    say(f"saved {len(graph):,} nodes")


COMMANDS = (kernel, info, save)
