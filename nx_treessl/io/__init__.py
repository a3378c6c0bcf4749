"""Files in and out. Readers yield an `EdgeList`; only that record becomes a graph."""
