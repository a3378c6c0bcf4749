"""The same jobs done with SciPy. Each returns a callable, with its set-up done beforehand."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse import csgraph
from scipy.sparse.linalg import cg, splu


def indicator(n, labels):
    Y = np.zeros((n, max(labels.values()) + 1))
    Y[list(labels), list(labels.values())] = 1
    return Y


def conjugate_gradients(W, labels, alpha=0.99, tol=1e-6):
    """`cg` on the ready-made normalised matrix, class by class. Far nodes are left wrong."""
    degrees = W.sum(axis=1)
    scale = np.where(degrees > 0, degrees, 1) ** -0.5
    data = -alpha * W.data * scale[W.indices] * scale.repeat(np.diff(W.indptr))
    A = sp.csr_array((data, W.indices, W.indptr), W.shape) + sp.eye_array(W.shape[0], format="csr")
    Y = indicator(W.shape[0], labels)
    B = np.ascontiguousarray((Y / Y.sum(axis=0) * scale[:, None]).T)
    return lambda: np.array([cg(A, b, rtol=tol)[0] for b in B]).argmax(axis=0)


def factorized(matrix):
    return splu(matrix.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})


def kernel_block(T, nodes):
    """`splu` of a tree's grounded Laplacian, and one solve per node."""

    def run():
        lu, block = factorized(csgraph.laplacian(T).tocsr()[1:, 1:]), []
        for node in nodes:
            current = np.full(T.shape[0], -1 / T.shape[0])
            current[node] += 1
            potential = np.append(0, lu.solve(current[1:]))
            block.append(potential[nodes] - potential.mean())
        return np.array(block)

    return run


def harmonic_on_trees(W, labels, n_trees):
    """SciPy's spanning trees, with ties broken by noise, and `splu` for the harmonic function."""
    upper, Y, rng = sp.triu(W, 1, "csr"), indicator(W.shape[0], labels), np.random.default_rng(0)
    free = ~Y.any(axis=1)

    def run():
        total = 0
        for _ in range(n_trees):
            lengths = upper.copy()
            lengths.data = (1 + 1e-9 * rng.random(upper.nnz)) / upper.data
            T = csgraph.minimum_spanning_tree(lengths, overwrite=True)
            T.data = 1 / T.data
            T = (T + T.T).tocsr()[free]
            laplacian = sp.diags_array(T.sum(axis=1) * (1 + 1e-12) + 1e-300) - T[:, free]
            total = total + splu(laplacian.tocsc()).solve(T @ Y)
        return total

    return run
