"""The parts of `export`: a result's columns, the person's own columns, and a graph with both."""
