"""Spanning forests, their kernels and their learners: arrays in, arrays out."""
