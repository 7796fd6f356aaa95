"""Board text, read strictly and in stages, because a misread is worse than a refusal.

`unwrap` removes the code fence or table that a text was pasted in. `rows` splits each line into rows, `boards` gathers
rows into boards of the puzzle's size, and `cells` reads their states. Where the text is to give the size, `sizes` finds
it from the rows. `size_lines` splits a pack in which every board states its own size.
"""
