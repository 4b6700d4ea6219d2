"""For a course whose best_move(cells, mark) takes one flat list and returns an index."""

from __future__ import annotations

import student  # type: ignore[import-not-found]


def minimax(board: list[list[str | None]]) -> tuple[int, int]:
    cells = [cell or " " for row in board for cell in row]
    mark = "X" if cells.count("X") == cells.count("O") else "O"
    index: int = student.best_move(cells, mark)
    return divmod(index, len(board))
