"""Files in and out: puzzles, packs of boards, answers, and formats for other tools."""
