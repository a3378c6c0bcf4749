"""The views of a graph and its features that numbers and label sets are learnt from.

A view is a kernel with a phrase for users. Views come in families, and a target's prior says
which families it takes and how much it expects of each. None of this depends on what is known.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ....runtime.threads import each
from . import of_features, of_links
from .kernels import Kernel
from .sources import Sources

_FULL_SHARES = 4  # past this many members, a family's members divide this many shares
_FAMILIES = {family.__name__: family for family in (*of_links.FAMILIES, *of_features.FAMILIES)}


class View(NamedTuple):
    family: str
    phrase: str  # what a node's estimate comes from; unique, and the same on a later graph
    kernel: Kernel
    share: float  # of the variance, as the prior has it, in any unit


def views_for(sources: Sources, shares: Mapping[str, float]) -> list[View]:
    """The members of each family that has one of the `shares`. The `sources` keep them."""

    def members(name: str) -> list[tuple[str, Kernel]]:
        family = _FAMILIES[name]
        applies = sources.has_links if family in of_links.FAMILIES else sources.features is not None
        return list(family(sources)) if applies else []

    new, made = [name for name in shares if name not in sources.made], sources.made
    made.update(zip(new, each(members, new, parallel=sources.parallel), strict=True))
    return [
        View(name, phrase, kernel, share / max(len(made[name]) / _FULL_SHARES, 1))
        for name, share in shares.items()
        for phrase, kernel in made[name]
    ]
