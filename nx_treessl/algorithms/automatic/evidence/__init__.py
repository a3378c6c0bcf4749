"""The kinds of evidence that `classify` weighs. Each file of kinds is one family."""

from . import attributes, nearby_seeds, other_model, roles, walks
from .kind import Kind, Source
from .trial import Inputs

KINDS = {
    kind.name: kind
    for family in (walks, nearby_seeds, roles, attributes, other_model)
    for kind in family.KINDS
}


def sources_of(inputs: Inputs) -> frozenset[Source]:
    has_features = inputs.features is not None
    present: dict[Source, bool] = {
        "links": inputs.has_links,
        "features": has_features,
        "both": inputs.has_links and has_features,
        "prior": inputs.prior is not None,
    }
    return frozenset(source for source in present if present[source])


def kinds_for(inputs: Inputs, checked: bool) -> list[Kind]:
    """The kinds that apply. Unless `checked`, only those that are safe without hidden labels."""
    sources = sources_of(inputs)
    return [
        kind
        for kind in KINDS.values()
        if kind.source in sources and kind.applies(inputs) and (checked or not kind.needs_check)
    ]
