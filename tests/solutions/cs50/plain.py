"""The usual solution, with a memory for speed. The tests make their wrong ones by changing it."""

X = "X"
O = "O"
EMPTY = None
VALUES = {}


def player(board):
    cells = [cell for row in board for cell in row]
    return O if cells.count(X) > cells.count(O) else X


def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] == EMPTY}


def result(board, action):
    i, j = action
    if i < 0 or j < 0 or board[i][j] != EMPTY:
        raise ValueError("not a free square")
    new = [list(row) for row in board]
    new[i][j] = player(board)
    return new


def winner(board):
    columns = [list(column) for column in zip(*board)]
    diagonals = [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
    for line in board + columns + diagonals:
        if line[0] != EMPTY and line[0] == line[1] == line[2]:
            return line[0]
    return None


def terminal(board):
    return winner(board) != EMPTY or len(actions(board)) == 0


def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]


def minimax(board):
    if terminal(board):
        return None
    choose = max if player(board) == X else min
    return choose(actions(board), key=lambda action: value(result(board, action)))


def value(board):
    key = str(board)
    if key not in VALUES:
        VALUES[key] = utility(board) if terminal(board) else value(result(board, minimax(board)))
    return VALUES[key]
