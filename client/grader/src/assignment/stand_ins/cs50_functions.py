"""Right versions of the parts that other parts call. They replace a student's faulty ones."""

from __future__ import annotations

from typing import Any

SQUARES = [(row, column) for row in range(3) for column in range(3)]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Actions(list):  # type: ignore[type-arg]
    """The student's own actions gave a list or a set, and their other code may expect either."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, set)) and set(self) == set(other)


def player(board: Any) -> str:
    return "X" if len(actions(board)) % 2 == 1 else "O"


def actions(board: Any) -> Actions:
    return Actions((row, column) for row, column in SQUARES if board[row][column] is None)


def result(board: Any, action: Any) -> Any:
    row, column = action
    if (row, column) not in SQUARES or board[row][column] is not None:
        raise ValueError("that is not a free square")
    new = [list(row) for row in board]
    new[row][column] = player(board)
    return new


def winner(board: Any) -> Any:
    cells = [*board[0], *board[1], *board[2]]
    for a, b, c in LINES:
        if cells[a] is not None and cells[a] == cells[b] == cells[c]:
            return cells[a]
    return None


def terminal(board: Any) -> bool:
    return winner(board) is not None or all(None not in row for row in board)


def utility(board: Any) -> int:
    return {"X": 1, "O": -1, None: 0}[winner(board)]
