"""Arrays whose memory is used again. Fresh pages would cost a third of a large batch's step."""

import weakref
from collections import deque

import numpy as np
from numpy.typing import NDArray


class Buffers:
    """Lends arrays of `size` bytes. It takes one back only when no view of it is left."""

    def __init__(self, size: int) -> None:
        self._size = size
        # A caller usually holds the last step while it asks for the next, so two take turns.
        self._lent: deque[tuple[memoryview, weakref.ref[NDArray[np.uint8]]]] = deque(maxlen=2)

    def take(self) -> NDArray[np.uint8]:
        """An array that holds anything."""
        memory = self._returned() or np.empty(self._size, np.uint8).data
        # Every view keeps this array alive, because what lies under it is not an array.
        array = np.frombuffer(memory, np.uint8)
        self._lent.append((memory, weakref.ref(array)))
        return array

    def _returned(self) -> memoryview | None:
        try:
            # Popping first, so that no two threads can find the same one free.
            memory, user = lent = self._lent.popleft()
        except IndexError:
            return None
        if user() is None:
            return memory
        if not self._lent:
            self._lent.append(lent)
        return None
