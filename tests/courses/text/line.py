"""A right solution. It also serves as its course's starter."""

import random

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def empty():
    return "." * 9


def draw(board):
    print(board[:3], board[3:6], board[6:], sep="\n")


def free(board, position):
    return board[position] == "."


def move(board, position, mark):
    if position not in range(9) or not free(board, position):
        raise ValueError(position)
    return board[:position] + mark + board[position + 1 :]


def won(board):
    return any(board[a] == board[b] == board[c] != "." for a, b, c in LINES)


def over(board):
    return won(board) or "." not in board


def pick(board):
    return random.choice([at for at in range(9) if free(board, at)])


def side():
    while True:
        typed = input("x or o? ").lower()
        if typed in ("x", "o"):
            return typed


def flip(mark):
    return "o" if mark == "x" else "x"
