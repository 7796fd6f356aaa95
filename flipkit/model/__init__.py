"""What a puzzle is: layouts, boards, results, and the check that every answer must pass."""
