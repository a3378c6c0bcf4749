"""Sparse matrices and the solver: arrays in, arrays out."""
