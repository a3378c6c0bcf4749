"""Sparse matrices, and the solver of (D − αW) X = B. It knows indices, and no node names.

The solver, from the outside in:

    diffusion   solves until every node's best column can be trusted
    far         solves again, band by band, where the values are below the tolerance
    solution    X with its residual, and the bound on its error that follows
    solve       restarts the iteration until the true residual is small enough
    system      what those need of a matrix, whether it is in memory or on a cluster
    cg          the conjugate gradient recurrence
    sweeps      its vector work, with a Gauss–Seidel preconditioner
    triangular  the matrix reordered and split for those sweeps
    jacobi      the vector work without them: on a cluster, and where a few steps will do
    acyclic     no iteration at all, on a graph with no cycles

What it and the other layers build on:

    csr         the matrix
    lanes       a row of a few columns as one SIMD value
    product     the matrix times a few columns; `walk` repeats that in single precision
    mirror      A + Aᵀ; `symmetry` tests whether A = Aᵀ without building it
    traversal   breadth-first search and components
    spectrum    the leading eigenvectors
    overlap     the neighbours that an edge's ends share
    ranking     each row's best column, and ties

Compiled loops cast many indices to unsigned, as in ``indices[np.uint64(entry)]``. Numba would
otherwise test each one for being negative, to count from the end as Python does, which slows an
inner loop and keeps it from being vectorized.
"""
