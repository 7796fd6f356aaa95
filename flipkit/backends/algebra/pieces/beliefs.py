"""Where each piece probably lies, by belief propagation.

A piece's **belief** is a chance for each of its places. Each window sends each piece a **message**: for each stamp, the
chance that the window's needs are met if the piece puts that stamp there, and the others fall as they are believed to.
A place's belief is the product of the messages about its stamps, with those from contexts dividing. Better beliefs give
better messages, so a few sweeps over the pieces often settle most of them.

A window must not hear its own message back as if it were news. So it sees each piece's belief with that message divided
out, which is called a **cavity** distribution.

All of this is in floats, and only guides the search.
"""

import numpy as np

from flipkit.backends.algebra.pieces.windows import NOISE, Stamps, Windows
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array

DAMPING = 0.6  # the share of the way that a message's logarithm moves to its new value. A full step would oscillate
MOST_SCORE = 65_000  # of a board, so that it fits in 16 bits
SETTLED = 0.5  # nats of doubt a piece, below which a narrow beam does the rest


class Messages:
    """What passes between one set of windows and the pieces, which are numbered in the order that they are put down."""

    def __init__(self, windows: Windows, needs: Array) -> None:
        self.windows = windows
        self.stamps: list[Stamps] = []
        self._start, self._end = windows.certain(needs), windows.certain(np.zeros_like(needs))
        self._logs: list[Array] = []  # for each piece, of its messages
        self._cavities: list[Array] = []
        self.chances: list[Array] = []  # for each piece, that the pieces after it meet each code's needs
        self._left = self._start  # the needs that the pieces so far leave

    def add(self, effects: Array) -> None:
        """Take on the next piece, which may as yet be anywhere."""
        self.stamps.append(self.windows.stamps(effects))
        self._logs.append(np.zeros((len(self.stamps[-1].before), len(self.windows))))
        self._cavities.append(self._cavity(-1, np.full(len(effects), 1 / len(effects))))

    def look_ahead(self) -> Work[None]:
        """Work out `chances`, from the last piece back, and get ready for a sweep forward."""
        self.chances, self._left = [self._end], self._start
        for stamps, cavity in zip(self.stamps[:0:-1], self._cavities[:0:-1], strict=True):
            self.chances.insert(0, np.einsum("scw,sw->cw", self.chances[0][stamps.after], cavity))
            yield None

    def tell(self, piece: int) -> Array:
        """Renew the messages to the sweep's next piece. Returns the logarithm of their product for each place."""
        self._left_by_stamp = self._left[self.stamps[piece].before]
        messages = np.einsum("scw,cw->sw", self._left_by_stamp, self.chances[piece])
        self._logs[piece] += DAMPING * (np.log(messages) - self._logs[piece])
        return np.asarray(self._logs[piece].take(self._entries(piece)).sum(axis=1))

    def hear(self, piece: int, belief: Array) -> None:
        """Take that piece's new belief, and move the sweep on past it."""
        self._cavities[piece] = self._cavity(piece, belief)
        self._left = np.einsum("scw,sw->cw", self._left_by_stamp, self._cavities[piece])

    def _cavity(self, piece: int, belief: Array) -> Array:
        logs = self._logs[piece]
        by_stamp = np.bincount(self._entries(piece).ravel(), belief.repeat(len(self.windows)), logs.size)
        cavity = by_stamp.reshape(logs.shape) * np.exp(-logs)
        return np.asarray(cavity / cavity.sum(axis=0) + NOISE / len(logs), np.float32)

    def _entries(self, piece: int) -> Array:
        """For each place and window, the position of its stamp in a flattened distribution."""
        return self.stamps[piece].of_place * np.int32(len(self.windows)) + np.arange(len(self.windows), dtype=np.int32)


class Beliefs:
    """The beliefs about one board, and the scores that follow from them."""

    def __init__(self, windows: Windows, contexts: Windows, needs: Array) -> None:
        self.windows = windows
        self.of_piece: list[Array] = []
        self._of_windows, self._of_contexts = Messages(windows, needs), Messages(contexts, needs)

    def settle(self, pieces: list[Array], most_sweeps: int) -> Work[None]:
        """Form the beliefs. `pieces` has the effects of each piece's places."""
        both = self._of_windows, self._of_contexts
        for effects in pieces:
            for messages in both:
                messages.add(effects)
            self.of_piece.append(np.full(len(effects), 1 / len(effects)))
            yield None
        for sweeps in range(most_sweeps + 1):
            for messages in both:
                yield from messages.look_ahead()
            if sweeps == most_sweeps or np.mean(list(map(entropy, self.of_piece))) < SETTLED:
                return
            for piece in range(len(pieces)):
                logs = self._of_windows.tell(piece) - self._of_contexts.tell(piece)
                belief = np.exp(np.maximum(logs - logs.max(), -100))
                self.of_piece[piece] = belief = belief / belief.sum()
                for messages in both:
                    messages.hear(piece, belief)
                yield None

    def scores(self, piece: int, places: Array) -> Array:
        """[window, code, place]: the window's share of a board's score, once the piece is put down at that place.

        It is the logarithm of P(window) / P(context), shifted and scaled to a small whole number. Those add up twice
        as fast as floats.
        """
        window, context = (np.log(messages.chances[piece]).T for messages in (self._of_windows, self._of_contexts))
        ratios = window - np.tile(
            context, self.windows.codes // context.shape[1]
        )  # a light's own need is the first digit
        ratios -= ratios.min(axis=1, keepdims=True)
        shares = (ratios * (MOST_SCORE / ratios.max(axis=1).sum())).astype(np.uint16)
        stamps = self._of_windows.stamps[piece]
        by_window = zip(shares, stamps.of_place[places].T, strict=True)
        return np.array([of_code[stamps.after.T].take(of_place, axis=1) for of_code, of_place in by_window])


def entropy(belief: Array) -> float:
    return float(-belief @ np.log(belief))
