"""What a column holds and how it is written: inferred once from the whole column, and kept.

`inference.infer_format` gives a `format.Format`, whose `read` gives the values of any batch of
cells. `gaps` and `cells` look at single cells, and are the only modules here that need no Arrow.
"""

from .gaps import MISSING, Missing, missing_markers, real_markers

__all__ = ["MISSING", "Missing", "missing_markers", "real_markers"]
