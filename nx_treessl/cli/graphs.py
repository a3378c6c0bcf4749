"""The commands about a graph itself."""

import json
from argparse import Namespace
from typing import Any

import numpy as np

import nx_treessl as ts

from ..trees.sampling import TREE_KINDS
from .command import command, option
from .inputs.job import load_bare_graph
from .messages import counted, say
from .options import cluster_options, graph_options
from .output import check_not_an_input, check_output, output_options, print_result, write_list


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
    if args.root is not None and args.tree != "spt":
        raise ts.InputError("--root does not apply: it is for --tree spt")
    job = load_bare_graph(args)
    graph, nodes = job.graph, job.nodes(args.nodes) if args.nodes else list(job.graph.nodes)
    root = None if args.root is None else job.nodes([args.root])[0]
    tree = {"tree": args.tree or "mst", "root": root, "seed": args.seed}
    if not args.diagonal:
        nodes = list(dict.fromkeys(nodes))
        block = ts.resistance_tree_kernel(graph, nodes, **tree)
        columns = dict(zip(map(str, nodes), block, strict=True))
        return write_list(job, nodes, columns, named=False)
    diagonal = ts.kernel_diagonal(
        ts.spanning_tree(graph, **tree) if args.tree else graph, seed=args.seed
    )
    say(f"estimated, with a mean error of {diagonal.error:.2%}" if diagonal.error else "exact")
    return write_list(job, nodes, {"diagonal": np.array([diagonal[node] for node in nodes])})


@command(
    ["export.xlsx", "edges.txt --json", "logins.csv payments.csv"],
    graph_options,
    cluster_options,
    option("--json", action="store_true", help="print JSON"),
)
def info(args: Namespace) -> None:
    """show how a file is read"""
    graph = load_bare_graph(args).graph
    summary: dict[str, Any] = graph.summary() | {"attributes": list(graph.attributes)}
    if args.json:
        return print_result(json.dumps(summary, default=str))
    kinds, relations = summary.pop("kinds", {}), summary.pop("relations", {})
    lines = [f"{k}: {json.dumps(v, ensure_ascii=False, default=str)}" for k, v in summary.items()]
    lines += [f"kind {kind}: {counted(count, 'node')}" for kind, count in kinds.items()]
    for name, facts in relations.items():
        ends = f"{facts['source']} {'to' if facts['directed'] else 'and'} {facts['target']}"
        weights = ", weighted" * facts["weighted"]
        between = f", {ends}" * (facts["source"] is not None)
        lines.append(f"relation {name}: {counted(facts['links'], 'link')}{between}{weights}")
    return print_result("\n".join(lines))


@command(
    ["large.csv.gz large.treessl"],
    graph_options,
    option("output", metavar="OUT", help="the file to write"),
)
def save(args: Namespace) -> None:
    """store a graph in a file that opens at once"""
    check_not_an_input(args)
    graph = load_bare_graph(args).graph
    ts.save_graph(graph, args.output)
    say(f"saved {len(graph):,} nodes")


COMMANDS = (kernel, info, save)
