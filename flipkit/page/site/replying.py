"""What the worker calls in the visitor's browser, in place of the server."""

import json
import traceback
from collections.abc import Callable

from flipkit.backends.shared.limits import IS_ABANDONED
from flipkit.model.errors import PuzzleError
from flipkit.page.actions import ACTIONS, answer
from flipkit.page.builder import PuzzleBuilder

_builder = PuzzleBuilder(None, is_changed=False)


def reply(action: str, body: str, is_abandoned: Callable[[], bool]) -> str:
    """The answer to a question in JSON, or the reason for a refusal under `error`."""
    IS_ABANDONED.set(is_abandoned)
    try:
        return json.dumps(answer(ACTIONS[action], _builder, json.loads(body)))
    except (PuzzleError, TimeoutError) as error:
        return json.dumps({"error": str(error)})
    except Exception:
        traceback.print_exc()
        return json.dumps({"error": "flipkit met a fault of its own; please report it, with this page's address"})
