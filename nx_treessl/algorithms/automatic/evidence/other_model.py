"""Evidence from another model's probabilities, which `classify` takes as `prior`."""

import numpy as np

from ..inputs import Inputs
from .family import single
from .tables import log_shares
from .trial import Trial, shared

_FLOOR = 0.02  # no model is trusted to rule a class out


@shared
def _probabilities(trial: Trial) -> np.ndarray:
    assert trial.inputs.prior is not None
    given = trial.inputs.prior.for_classes(trial.seeds.classes)
    return np.asfortranarray(given, np.float32)


def _log_probabilities(trial: Trial) -> np.ndarray:
    return log_shares(_probabilities(trial), _FLOOR)


def _nearby(trial: Trial) -> np.ndarray:
    classes = trial.clamped(_probabilities(trial).copy(order="F"))
    return log_shares(trial.sharp.mean(trial.settle(classes, 5, 0.7)), 5 * _FLOOR)


def _has_links(inputs: Inputs) -> bool:
    return inputs.has_links


# The other model may have been trained on these same labels, and then seems perfect on them.
# The narrow spreads keep it from taking over on that account.
FAMILIES = [
    single(
        "prior", "the other model's probabilities", "prior", _log_probabilities, default=(0.7, 0.1)
    ),
    single(
        "nearby_prior",
        "the other model's probabilities for the nodes around it",
        "prior",
        _nearby,
        applies=_has_links,
        default=(0.5, 0.3),
    ),
]
