"""It has nine numbered squares, colours and pauses, and plays a game as it loads."""
# ruff: noqa

import os
import random
import time


def display_board(cells):
    os.system("cls" if os.name == "nt" else "clear")
    print("TIC TAC TOE    X goes first, then O", "\n" * 3)
    for start in (0, 3, 6):
        shown = [
            {"X": "\033[31m❌\033[0m", "O": "⭕"}.get(it, it) for it in cells[start : start + 3]
        ]
        print("   ".join(shown), "      ", start + 1, start + 2, start + 3)
    print("Marks so far:", sum(it in "XO" for it in cells))


def player_input():
    while True:
        marker = input("X or O: ")
        if marker in ["X", "O"]:
            return [marker, "XO".replace(marker, "")]


def place_marker(cells, marker, position):
    cells[position - 1] = marker
    return cells


def win_check(cells, mark):
    lines = [cells[0:3], cells[3:6], cells[6:9], cells[0::3], cells[1::3], cells[2::3]]
    if [mark] * 3 in lines + [cells[0::4], cells[2:7:2]]:
        return 1


def choose_first():
    time.sleep(3)
    random.seed(int(time.time()))
    return random.choice([1, 2])


def space_check(cells, position):
    return cells[position - 1] == str(position)


def full_board_check(cells):
    return not any(it.isdigit() for it in cells)


def player_choice(cells):
    while True:
        try:
            position = int(input("Square: "))
            if position in range(1, 10) and space_check(cells, position):
                return position
        except:
            print("A number, please.")


def replay():
    answer = input("Yes or No? ")
    while answer not in ("Yes", "No"):
        answer = input("Yes or No? ")
    return answer == "Yes"


while True:
    board = [str(number) for number in range(1, 10)]
    place_marker(board, "X", player_choice(board))
