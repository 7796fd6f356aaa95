"""Starts the command. Most of a small solve is start-up and exit, so both are kept short."""

import gc
import os
import signal
import sys

from flipkit.backends.shared.tools import compiles


def main() -> None:
    sys.set_int_max_str_digits(0)  # analyze prints exact integers of any size
    gc.set_threshold(100_000)  # imports and packs make many objects, and next to no cycles
    stopped_by = signal.SIGINT

    def terminate(*_: object) -> None:
        nonlocal stopped_by
        stopped_by = signal.SIGTERM
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGTERM) != signal.SIG_IGN:
            signal.signal(signal.SIGTERM, terminate)
        from flipkit.cli.app import run

        code = run()
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    if code == 128 + signal.SIGINT:  # SIGTERM is handled as Ctrl-C is, but has its own exit code
        code = 128 + stopped_by
    if compiles():
        os._exit(code)  # do not wait for a compile whose result is not needed
    gc.freeze()  # so that the collection at exit has nothing to visit
    sys.exit(code)


if __name__ == "__main__":
    main()
