"""Results with one class for each node, and the models behind them."""

from .base import Prediction
from .classification import Classification
from .partition import Partition
from .scoring import Scoring

__all__ = ["Classification", "Partition", "Prediction", "Scoring"]
