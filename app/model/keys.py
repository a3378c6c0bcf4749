"""The number key of each class. A class keeps its key, so that a habit never gives a wrong one."""

import re
from collections.abc import Mapping

_KEYS = "1234567890"
_SMALL_NUMBER = re.compile(r"\D*([0-9]{1,2})")  # at the end of a name, as in "digit 7"


def assign_keys(names: Mapping[str, str], held: Mapping[str, str]) -> dict[str, str]:
    """Class id → key, for as many of the classes in `names` as there are keys.

    A class has the key that it `held`, or else the digit in its own name, or else a free one.
    """
    keys = {known: held[known] for known in names if known in held}
    numbers = {k: found[1] for k, name in names.items() if (found := _SMALL_NUMBER.fullmatch(name))}
    free = [key for key in _KEYS if key not in keys.values()]
    for known, number in numbers.items():
        if known not in keys and number in free:
            keys[known] = number
            free.remove(number)
    if numbers:  # the low digits are left for classes that may yet be named by them
        free.sort(reverse=True)
    return keys | dict(zip((known for known in names if known not in keys), free, strict=False))
