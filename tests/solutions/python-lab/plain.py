"""The usual solution. The tests make their wrong ones by changing this one."""

import random


def display_board(board):
    print(board[7] + "|" + board[8] + "|" + board[9])
    print(board[4] + "|" + board[5] + "|" + board[6])
    print(board[1] + "|" + board[2] + "|" + board[3])


def player_input():
    marker = ""
    while marker != "X" and marker != "O":
        marker = input("Your marker? ").upper()
    if marker == "X":
        return ("X", "O")
    return ("O", "X")


def place_marker(board, marker, position):
    board[position] = marker


def win_check(board, mark):
    rows = [(1, 2, 3), (4, 5, 6), (7, 8, 9)]
    columns = [(1, 4, 7), (2, 5, 8), (3, 6, 9)]
    diagonals = [(1, 5, 9), (3, 5, 7)]
    for a, b, c in rows + columns + diagonals:
        if board[a] == board[b] == board[c] == mark:
            return True
    return False


def choose_first():
    if random.randint(0, 1) == 0:
        return "First player"
    return "Second player"


def space_check(board, position):
    return board[position] == " "


def full_board_check(board):
    for position in range(1, 10):
        if space_check(board, position):
            return False
    return True


def player_choice(board):
    position = 0
    while position < 1 or position > 9 or not space_check(board, position):
        position = int(input("Your square? "))
    return position


def replay():
    return input("Again? ").lower() == "y"
