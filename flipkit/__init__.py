"""Provably cheapest solutions to Lights Out and every other toggle puzzle.

Only the names in `__all__` are public, and of their attributes only those that their docstrings list.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from flipkit._version import __version__ as __version__

if TYPE_CHECKING:
    from flipkit._api import *  # noqa: F403
else:
    # The API loads on first use, so that a command imports only what it runs.
    def __getattr__(name: str) -> object:
        api = import_module("flipkit._api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'flipkit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return ["__version__", *import_module("flipkit._api").__all__]
