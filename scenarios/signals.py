"""Ctrl-C and SIGTERM. Both stop a command in the same way, which keeps its work so far."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_STOPPING = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """A signal that the caller set aside, as `nohup` or a background job does, stays so."""
    numbers = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]
    usual = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, before in usual.items():
            signal.signal(number, before)


@contextmanager
def stopping_as_interrupt() -> Iterator[list[int]]:
    """Either signal raises KeyboardInterrupt. Gives the list of those that came."""
    received: list[int] = []

    def interrupt(number: int, _: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    with _handled_by(interrupt):
        yield received


@contextmanager
def stopping_afterwards() -> Iterator[None]:
    """A first signal waits until this work is done. A second acts at once."""
    received: list[int] = []

    def wait(number: int, _: FrameType | None) -> None:
        if received:
            raise KeyboardInterrupt
        received.append(number)

    with _handled_by(wait):
        yield
    if received:
        signal.raise_signal(received[0])
