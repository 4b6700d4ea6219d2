"""It gives lists, prints as it searches, and chooses among the best moves by chance."""

import random

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def player(board):
    if terminal(board):
        return None
    return "XO"[(9 - len(actions(board))) % 2]


def actions(board):
    return [(i, j) for i, row in enumerate(board) for j, cell in enumerate(row) if not cell]


def result(board, action):
    assert action in actions(board)
    mark = player(board)
    return [[mark if (i, j) == action else board[i][j] for j in range(3)] for i in range(3)]


def winner(board):
    cells = board[0] + board[1] + board[2]
    for a, b, c in LINES:
        if cells[a] and cells[a] == cells[b] == cells[c]:
            return cells[a]


def terminal(board):
    if winner(board) or actions(board) == []:
        return True


def utility(board):
    return (winner(board) == "X") - (winner(board) == "O")


def search(board, sign, low, high):
    print("searching", low, high)
    if terminal(board):
        return sign * utility(board), None
    moves = actions(board)
    random.shuffle(moves)
    best = (-2, None)
    for move in moves:
        value = -search(result(board, move), -sign, -high, -max(low, best[0]))[0]
        if value > best[0]:
            best = (value, list(move))
        if value >= high:
            break
    return best


def minimax(board, depth=0):
    return search(board, 1 if player(board) == "X" else -1, -1, 1)[1]


print("Welcome!")
