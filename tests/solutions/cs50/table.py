"""It solves the whole game as it loads, and its functions share no code with each other."""

import copy
import functools


@functools.lru_cache(maxsize=None)  # noqa: UP033
def solve(cells):
    """The winner so far, the value for X, and a best square."""
    lines = [cells[:3], cells[3:6], cells[6:], cells[::3], cells[1::3], cells[2::3]]
    for mark, value in (("X", 1), ("O", -1)):
        if mark * 3 in [*lines, cells[::4], cells[2:7:2]]:
            return mark, value, None
    mark = "O" if cells.count(".") % 2 == 0 else "X"
    free = [at for at in range(9) if cells[at] == "."]
    moves = sorted((solve(cells[:at] + mark + cells[at + 1 :])[1], at) for at in free)
    return (None, *moves[-1 if mark == "X" else 0]) if moves else (None, 0, None)


solve(".........")


def flat(board):
    return "".join(cell or "." for row in board for cell in row)


def player(board):
    return "OX"[flat(board).count(".") % 2]


def actions(board):
    return (divmod(at, 3) for at, cell in enumerate(flat(board)) if cell == ".")


def result(board, action):
    if min(action) < 0 or board[action[0]][action[1]]:
        raise IndexError(action)
    board = copy.deepcopy(board)
    board[action[0]][action[1]] = "OX"[flat(board).count(".") % 2]
    return board


def winner(board):
    return solve(flat(board))[0]


def terminal(board):
    return int(solve(flat(board))[2] is None)


def utility(board):
    return float(solve(flat(board))[1])


def minimax(board):
    at = solve(flat(board))[2]
    return None if at is None else divmod(at, 3)
