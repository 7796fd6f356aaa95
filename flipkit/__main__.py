"""Starts the command. Most of a small solve is start-up and exit, so both are kept short."""

import gc
import os
import signal
import sys

from flipkit.backends.shared.tools import compiles


def main() -> None:
    sys.set_int_max_str_digits(0)  # analyze prints exact integers of any size
    gc.set_threshold(100_000)  # imports and packs make many objects, and next to no cycles
    received = []

    def terminate(*_: object) -> None:
        received.append(signal.SIGTERM)
        raise KeyboardInterrupt

    def hang_up(*_: object) -> None:
        """The terminal was closed. It goes by way of SIGTERM, for which the page's server has a handler of its own."""
        received.append(signal.SIGHUP)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # a second one would stop the tidying up
        signal.raise_signal(signal.SIGTERM)

    try:
        for name, handler in ("SIGTERM", terminate), ("SIGHUP", hang_up):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, handler)
        from flipkit.cli.app import run

        code = run()
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    if code == 128 + signal.SIGINT and received:  # SIGTERM and SIGHUP act as Ctrl-C, but have their own exit codes
        code = 128 + received[0]
    if compiles():
        os._exit(code)  # do not wait for a compile whose result is not needed
    gc.freeze()  # so that the collection at exit has nothing to visit
    sys.exit(code)


if __name__ == "__main__":
    main()
