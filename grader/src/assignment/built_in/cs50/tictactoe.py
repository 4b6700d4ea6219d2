"""A tic-tac-toe player that never loses. Write the seven functions after initial_state.

To see your score: ttt check --assignment cs50 tictactoe.py

A board is three lists of three, and each square is X, O or EMPTY. X moves first. An action is
(row, column), both from 0. In each function, put your code in place of the line with raise.
"""

from __future__ import annotations

X = "X"
O = "O"
EMPTY = None


def initial_state() -> list[list[str | None]]:
    """Returns the board before the first move."""
    return [[EMPTY] * 3 for _ in range(3)]


def player(board: list[list[str | None]]) -> str:
    """Returns X or O: whose turn it is."""
    raise NotImplementedError


def actions(board: list[list[str | None]]) -> set[tuple[int, int]]:
    """Returns the set of all free squares."""
    raise NotImplementedError


def result(board: list[list[str | None]], action: tuple[int, int]) -> list[list[str | None]]:
    """Returns a new board with the move made, and leaves the old one unchanged.

    Raises an exception if the square is taken or off the board. A negative number is off the board.
    """
    raise NotImplementedError


def winner(board: list[list[str | None]]) -> str | None:
    """Returns X or O if that side has three in a line, and otherwise None."""
    raise NotImplementedError


def terminal(board: list[list[str | None]]) -> bool:
    """Returns whether the game is over: someone has won, or the board is full."""
    raise NotImplementedError


def utility(board: list[list[str | None]]) -> int:
    """For a finished game, returns 1 if X has won, -1 if O has won, and 0 for a tie."""
    raise NotImplementedError


def minimax(board: list[list[str | None]]) -> tuple[int, int] | None:
    """Returns a best action for the player whose turn it is, or None if the game is over."""
    raise NotImplementedError
