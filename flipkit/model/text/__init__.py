"""The grammar of board text, as `docs/board-text.md` states it. `grammar.py` takes its steps in order."""
