"""The prepared graph: an immutable snapshot that every algorithm reads."""

from .parts import EdgeRecords, Nodes
from .prepared import PreparedGraph
from .stores import EdgeStore, LocalEdges

__all__ = ["EdgeRecords", "EdgeStore", "LocalEdges", "Nodes", "PreparedGraph"]
