"""One colour per class, the same in every export and drawing."""

import colorsys

UNREACHABLE = "#b8bcc2"

# Okabe and Ito's colour-blind-safe set, then colours from Paul Tol's muted set.
_SAFE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#882255",
    "#999933",
    "#6655bb",
    "#44aa99",
    "#117733",
)


def class_colours(count: int) -> list[str]:
    """Colours for `count` classes, as ``#rrggbb``. The first twelve are colour-blind-safe.

    Parameters
    ----------
    count : int
        How many. A class's colour does not depend on how many come after it.

    See Also
    --------
    draw, write_prediction : Both use these colours.

    Examples
    --------
    >>> ts.class_colours(2)
    ['#0072b2', '#e69f00']
    """
    colours = list(_SAFE[:count])
    for number in range(len(colours), count):  # golden-angle hues, in three lightnesses
        shades = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.38 + 0.16 * (number % 3), 0.6)
        colours.append("#" + bytes(round(255 * shade) for shade in shades).hex())
    return colours
