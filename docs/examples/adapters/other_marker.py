"""For a course whose choose(rows, mark) expects "-" in an empty square."""

from __future__ import annotations

import student  # type: ignore[import-not-found]


def minimax(board: list[list[str | None]]) -> tuple[int, int]:
    rows = [[cell or "-" for cell in row] for row in board]
    cells = [cell for row in rows for cell in row]
    mark = "X" if cells.count("X") == cells.count("O") else "O"
    row, column = student.choose(rows, mark)
    return row, column
