"""Small tables written on one line, with " / " between their rows."""

import io

import networkx as nx
import openpyxl

import nx_treessl as ts

NINE = nx.path_graph(range(1, 10))


def file(content):
    if isinstance(content, str):
        content = content.replace(" / ", "\n").encode()
    return io.BytesIO(content)


def read(content, **options):
    return ts.read_graph(file(content), **options)


def labels(content, graph=NINE, **options):
    return ts.read_labels(file(content), graph, **options)


def edges(graph):
    return {tuple(sorted((u, v))): w for u in graph for v, w in graph.neighbors(u).items()}


def named(by_node):
    return {str(node): value for node, value in by_node.items()}


def written(write, *arguments):
    stream = io.BytesIO()
    write(*arguments, stream)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)
