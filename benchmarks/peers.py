"""Other libraries' classifiers, with their defaults: (symmetric matrix, labels) → classes."""

import networkx as nx
import numpy as np
import scipy.sparse as sp


def with_labels(W, labels):
    """As if read from an edge list: with weights only if some are not 1."""
    upper, G = sp.triu(W), nx.empty_graph(W.shape[0])
    data = [[{"weight": w} for w in upper.data.tolist()]] if W.max() > 1 else []
    G.add_edges_from(zip(upper.row.tolist(), upper.col.tolist(), *data, strict=True))
    nx.set_node_attributes(G, labels, "label")
    return G


def networkx(name):
    return lambda W, labels: getattr(nx.node_classification, name)(with_labels(W, labels))


def sknetwork(name):
    def run(W, labels):
        from sknetwork import classification

        return getattr(classification, name)().fit_predict(sp.csr_matrix(W), labels)

    return run


def graphlearning(name):
    def run(W, labels):
        from graphlearning import ssl

        nodes, classes = np.array(list(labels.items())).T
        return getattr(ssl, name)(sp.csr_matrix(W)).fit_predict(nodes, classes)

    return run


PEERS = {
    "networkx_harmonic": networkx("harmonic_function"),
    "networkx_lgc": networkx("local_and_global_consistency"),
    "sknetwork_diffusion": sknetwork("DiffusionClassifier"),
    "sknetwork_pagerank": sknetwork("PageRankClassifier"),
    "graphlearning_randomwalk": graphlearning("randomwalk"),
    "graphlearning_poisson": graphlearning("poisson"),
}
