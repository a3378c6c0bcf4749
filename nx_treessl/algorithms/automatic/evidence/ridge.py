"""The former place of `automatic.ridge`."""

from ..ridge import Basis, Refitter

__all__ = ["Basis", "Refitter"]
