"""Windows: a few lights that the same places tend to change, whose chances can be worked out exactly.

A light's **need** is what must still be added to it, mod k. Pieces that fall at random, each by itself, meet a board's
needs with some chance. By the chain rule, that is the product over the lights of

    P(the light's need is met | the needs of all the earlier lights are met).

Of the earlier lights, only a few near ones matter much. They are the light's **context**, and with the light itself
they make its **window**. So the board's chance is about the product of P(window) / P(context). This is Vecchia's
approximation. It takes no geometry, so holes, wrapping and lights that may end in any state need no special care.
"""

from typing import NamedTuple

import numpy as np

from flipkit.model.layout import Array

# The share of each distribution that is spread evenly. No chance is then 0, or so small that it slows the processor.
NOISE = 1e-7


def windows_of(correlation: Array, size: int) -> Array:
    """A row for each light: the light, and then the earlier lights that go with it most closely, the closest first.

    Where there are too few, the row is filled with -1. That stands for a spare light which nothing changes.
    """
    lights = np.arange(len(correlation))
    closeness = np.pad(np.tril(abs(correlation), -1), ((0, 0), (0, size)))
    context = np.argsort(-closeness, axis=1, kind="stable")[:, : size - 1]
    return np.column_stack([lights, np.where(closeness[lights[:, None], context] > 0, context, -1)])


class Stamps(NamedTuple):
    """The different amounts that one piece can add to the lights of a window."""

    of_place: Array  # [place, window]: which stamp that place puts there
    before: Array  # [stamp, code]: the needs before the stamp, given those after it
    after: Array  # [stamp, code]: the other way round


class Windows:
    """Windows of one size. The needs in a window are known by their **code**, which has them as its digits in base k.

    A distribution is an array with a row for each code or each stamp, and a column for each window.
    """

    def __init__(self, lights: Array, k: int) -> None:
        self.lights, self._k = lights, k
        self.codes = k ** lights.shape[1]
        self._digit_values = k ** np.arange(lights.shape[1])[::-1]

    def __len__(self) -> int:
        return len(self.lights)

    def codes_of(self, needs: Array) -> Array:
        """For each window, its code in each row of needs. Each row ends with the spare light."""
        by_light = np.ascontiguousarray(needs.T)
        codes = np.zeros((len(self), len(needs)), np.uint16)
        for lights in self.lights.T:
            codes *= self._k
            codes += by_light[lights]
        return codes

    def stamps(self, effects: Array) -> Stamps:
        """The stamps of the piece whose places have these effects."""
        codes = np.ascontiguousarray(self.codes_of(effects).T)
        is_stamp = np.bincount(codes.ravel(), minlength=self.codes) > 0
        digits = np.arange(self.codes)[:, None] // self._digit_values % self._k
        before = (digits + digits[is_stamp, None]) % self._k @ self._digit_values
        return Stamps((np.cumsum(is_stamp) - 1).astype(np.uint16)[codes], before, np.argsort(before, axis=1))

    def certain(self, needs: Array) -> Array:
        """The distribution that is all but certain of these needs."""
        distribution = np.full((self.codes, len(self)), NOISE / self.codes, np.float32)
        distribution[self.codes_of(needs[None])[:, 0], np.arange(len(self))] = 1
        return distribution
