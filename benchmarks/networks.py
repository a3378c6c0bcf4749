"""Graph neural networks in PyTorch, as peers: two layers, 64 hidden units, 200 epochs."""

import numpy as np
import scipy.sparse as sp
import torch
from sklearn.preprocessing import normalize, scale
from torch.nn import functional

HIDDEN, EPOCHS, DROPOUT, RATE, DECAY = 64, 200, 0.5, 0.01, 5e-4
STEPS, TELEPORT = 10, 0.1
NARROW = 50


class _Product(torch.autograd.Function):
    """A fixed sparse matrix times a dense one. Its transpose is kept, as the quick libraries do."""

    @staticmethod
    def forward(context, matrix, transpose, dense):
        context.transpose = transpose
        return matrix @ dense

    @staticmethod
    def backward(context, gradient):
        return None, None, context.transpose @ gradient


def _tensor(matrix):
    matrix = sp.csr_array(matrix, dtype=np.float32)
    return torch.sparse_csr_tensor(matrix.indptr, matrix.indices, matrix.data, matrix.shape)


def _train(W, X, labels, combine):
    torch.manual_seed(0)
    looped = W + sp.eye_array(W.shape[0])
    root = sp.diags_array(looped.sum(axis=1) ** -0.5)
    A = _tensor(root @ looped @ root)
    X = sp.csr_array(scale(X.toarray()) if X.shape[1] < NARROW else normalize(X))
    rows, columns = _tensor(X), _tensor(X.T)
    nodes, classes = torch.tensor(list(labels)), torch.tensor(list(labels.values()))
    first = torch.nn.init.xavier_uniform_(torch.empty(X.shape[1], HIDDEN)).requires_grad_()
    second = torch.nn.Linear(HIDDEN, int(classes.max()) + 1)
    optimizer = torch.optim.Adam([first, *second.parameters()], RATE, weight_decay=DECAY)

    def logits(training):
        def head(hidden):
            return second(functional.dropout(hidden.relu(), DROPOUT, training))

        return combine(
            _Product.apply(rows, columns, first), head, lambda x: _Product.apply(A, A, x)
        )

    for _ in range(EPOCHS):
        optimizer.zero_grad()
        functional.cross_entropy(logits(True)[nodes], classes).backward()
        optimizer.step()
    return logits(False).argmax(dim=1).numpy()


def gcn(W, X, labels):
    return _train(W, X, labels, lambda hidden, head, spread: spread(head(spread(hidden))))


def appnp(W, X, labels):
    def combine(hidden, head, spread):
        logits = own = head(hidden)
        for _ in range(STEPS):
            logits = (1 - TELEPORT) * spread(logits) + TELEPORT * own
        return logits

    return _train(W, X, labels, combine)
