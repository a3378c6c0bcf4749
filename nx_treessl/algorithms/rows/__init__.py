"""Rows with no graph: join each to its nearest, and learn on that."""
