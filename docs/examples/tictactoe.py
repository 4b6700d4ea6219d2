"""Plays at random. Make it deserve its function's name."""

import random


def minimax(board: list[list[str | None]]) -> tuple[int, int]:
    size = len(board)
    squares = [(row, column) for row in range(size) for column in range(size)]
    return random.choice([(row, column) for row, column in squares if board[row][column] is None])
