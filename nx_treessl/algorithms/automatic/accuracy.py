"""How far the accuracy on the unlabelled nodes may be from the one that we expect."""

import numpy as np

_NORMAL_90 = 1.645
# On graphs outside the prior's fit, the mean confidence misses the accuracy about as a poll of
# the hidden seeds would, if these many more were asked, and by this much even with thousands.
_PRIOR_LABELS, _LEAST_ERROR = 14, 0.012
# Few labels can all be right by luck. And a middling accuracy is no less sure than a fair one.
_VARIANCES = 0.05, 0.19


def interval_around(expected: float, n_tested: int, n_unlabelled: int) -> tuple[float, float]:
    """A 90% interval for the accuracy on the unlabelled nodes, after `n_tested` labels' tests."""
    variance = np.clip(expected * (1 - expected), *_VARIANCES)
    variance *= 1 / (n_tested + _PRIOR_LABELS) + (1 / n_unlabelled if n_unlabelled else 0)
    margin = _NORMAL_90 * float(np.sqrt(variance + _LEAST_ERROR**2))
    return max(expected - margin, 0.0), min(expected + margin, 1.0)
