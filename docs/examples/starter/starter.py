"""Write the AI. To see how good it is, run: ttt check starter.py

Each square of the board is "X", "O" or None. X moves first, so you are X when both have the
same number of marks. Each board comes from another game, so keep nothing between calls.
"""

from __future__ import annotations


def minimax(board: list[list[str | None]]) -> tuple[int, int]:
    """Returns the row and the column of an empty square, counted from 0."""
    # Step 1: if a square wins the game, take it.
    # Step 2: if your opponent could win on a square, take that one.
    # Step 3: look ahead to the end of the game, with minimax.
    for row in range(len(board)):
        for column in range(len(board)):
            if board[row][column] is None:
                return row, column
    raise ValueError("the board is full")
