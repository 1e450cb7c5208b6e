"""All that can be known of a narrow integer."""

from functools import cache

from lanewise.analysis.known_bits import KnownBits


@cache
def patterns(width):
    """Each KnownBits of a width, with the values that it allows."""
    masks = range(1 << width)
    return [
        (KnownBits(width, zeros, ones), [v for v in masks if not v & zeros and v & ones == ones])
        for zeros in masks
        for ones in masks
        if not zeros & ones
    ]
