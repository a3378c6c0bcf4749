"""Tables that hold a graph: a row for each edge, a matrix, or a node and its neighbours."""
