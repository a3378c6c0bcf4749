"""The former way to fit, until `rank_similar` calls `Classifier.fit`."""

from typing import Any

from . import classifier
from .record import Arguments


def Classifier(inputs: Any, seeds: Any, class_shares: Any, seed: int) -> classifier.Classifier:
    return classifier.Classifier.fit(inputs, seeds, Arguments(class_shares, seed))
