"""Starts the command. Most of a small solve is start-up and exit, so both are kept short."""

import gc
import os
import sys
import threading


def main() -> None:
    sys.set_int_max_str_digits(0)  # analyze prints exact integers of any size
    sys.stdout.reconfigure(errors="replace", write_through=False)  # type: ignore[union-attr]
    gc.set_threshold(100_000)  # imports and packs make many objects, and next to no cycles
    try:
        from flipkit.cli.app import app

        app(prog_name="flipkit")
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit as end:
        if threading.active_count() > 1:  # do not wait for a compile that a limit cut short
            sys.stdout.flush()
            os._exit(int(end.code or 0))
        gc.freeze()
        raise


if __name__ == "__main__":
    main()
