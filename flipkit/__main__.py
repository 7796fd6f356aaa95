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

    def interrupt(number: int, _: object) -> None:
        nonlocal stopped_by
        stopped_by = signal.Signals(number)
        if stopped_by.name == "SIGHUP":  # a closing terminal may send two, and the second would stop the tidying up
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    try:
        for stop in signal.Signals:
            if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) != signal.SIG_IGN:
                signal.signal(stop, interrupt)
        from flipkit.cli.app import run

        code = run()
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    if code == 128 + signal.SIGINT:  # those signals are handled as Ctrl-C is, but have their own exit codes
        code = 128 + stopped_by
    if compiles():
        os._exit(code)  # do not wait for a compile whose result is not needed
    gc.freeze()  # so that the collection at exit has nothing to visit
    sys.exit(code)


if __name__ == "__main__":
    main()
