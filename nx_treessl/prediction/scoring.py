"""What the two talks' methods return."""

from .base import Prediction


class Scoring(Prediction):
    """A `Prediction` with a method's own scores, from `generalized_ssl` or `tree_ensemble_predict`.

    Its `scores` are those of the method's formula, and are no probabilities. Its `confidence` is
    the best score's lead over the next, as a share of the node's total: it ranks nodes, and no
    more.
    """

    def _findings(self) -> list[str]:
        return ["The confidence is the best class's lead, and no probability."]
