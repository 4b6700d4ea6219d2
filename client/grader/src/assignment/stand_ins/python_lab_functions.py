"""Right versions of the parts that other parts call. They replace a student's faulty ones.

They take a board of nine items or of ten, with anything but a mark in a free square.
"""

from __future__ import annotations

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def display_board(board: list[str]) -> None:
    print(board[-9:-6], board[-6:-3], board[-3:], sep="\n")


def place_marker(board: list[str], marker: str, position: int) -> None:
    board[position - 10] = marker


def win_check(board: list[str], mark: str) -> bool:
    return any(all(board[index - 9] == mark for index in line) for line in LINES)


def space_check(board: list[str], position: int) -> bool:
    return 1 <= position <= 9 and board[position - 10] not in ("X", "O")


def full_board_check(board: list[str]) -> bool:
    return all(cell in ("X", "O") for cell in board[-9:])
