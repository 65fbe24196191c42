"""The highest value that a percentage or a load factor can take."""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.reading.words import Vocabulary, says_growth

_says_filled, _says_share = Vocabulary("filled"), Vocabulary("share")
_says_percent, _says_unbounded = Vocabulary("percent"), Vocabulary("unbounded")


def usual_ceiling(label: str, values: Array) -> float | None:
    """`label` is a series' name and unit. Its values must bear out what the words suggest."""
    is_filled, is_percent = _says_filled(label), _says_percent(label)
    if not (is_filled or is_percent or _says_share(label)):
        return None
    highest = np.nanmax(values)
    if says_growth(label) or _says_unbounded(label) or np.nanmin(values) < 0 or highest > 100:
        return None
    # A share can be under one percent, but an occupancy that low is a fraction.
    return 1 if highest <= 1 and (is_filled or not is_percent) else 100
