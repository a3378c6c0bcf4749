"""The evidence that `classify` weighs, by family. Each file has the families of one idea."""

from collections.abc import Iterator

from ..inputs import Inputs
from . import attributes, forest, other_model, relations, roles, spectral, walks
from .family import Evidence, Family, Source, single

__all__ = ["FAMILIES", "Evidence", "Family", "Source", "evidence_for", "single"]

FAMILIES = {
    family.name: family
    for module in (walks, spectral, roles, attributes, forest, relations, other_model)
    for family in module.FAMILIES
}


def evidence_for(inputs: Inputs, has_holdout: bool) -> Iterator[tuple[Family, Evidence]]:
    """All that applies to the `inputs`. Without a holdout, only what is safe untested."""
    has_features = inputs.features is not None
    is_given: dict[Source, bool] = {
        "links": inputs.has_links,
        "features": has_features,
        "both": inputs.has_links and has_features,
        "relations": inputs.has_links,
        "prior": inputs.prior is not None,
    }
    for family in FAMILIES.values():
        if is_given[family.source] and (has_holdout or not family.needs_holdout):
            yield from ((family, member) for member in family.members(inputs))
