"""Tic-tac-toe for two people at one keyboard. Write the nine functions above main.

To play: python3 tic_tac_toe.py
To see your score: ttt check --assignment python-lab tic_tac_toe.py

The board is a list of ten strings. The first is not used, so the squares are board[1] to board[9].
Each square is "X", "O" or " ". In each function, put your code in place of the line with raise.
"""

from __future__ import annotations


def display_board(board: list[str]) -> None:
    """Prints all nine squares, three to a row. Either 1 2 3 or 7 8 9 may be on top."""
    raise NotImplementedError


def player_input() -> tuple[str, str]:
    """Asks player 1 until it gets X or O. Returns both players' markers, player 1's first."""
    raise NotImplementedError


def place_marker(board: list[str], marker: str, position: int) -> None:
    """Puts the marker on that square, and changes nothing else."""
    raise NotImplementedError


def win_check(board: list[str], mark: str) -> bool:
    """Returns whether that mark has three in a row, a column or a diagonal."""
    raise NotImplementedError


def choose_first() -> str:
    """Returns "Player 1" or "Player 2", at random."""
    raise NotImplementedError


def space_check(board: list[str], position: int) -> bool:
    """Returns whether that square is free."""
    raise NotImplementedError


def full_board_check(board: list[str]) -> bool:
    """Returns whether all nine squares are taken."""
    raise NotImplementedError


def player_choice(board: list[str]) -> int:
    """Asks until it gets a free square from 1 to 9, and returns it as a number."""
    raise NotImplementedError


def replay() -> bool:
    """Asks whether to play again. Returns True for yes, and False for no."""
    raise NotImplementedError


# The rest is finished.


def main() -> None:
    while True:
        board = [" "] * 10
        marker, other = player_input()
        if choose_first() == "Player 2":
            marker, other = other, marker
        while not win_check(board, other) and not full_board_check(board):
            display_board(board)
            print(f"It is {marker}'s turn.")
            place_marker(board, marker, player_choice(board))
            marker, other = other, marker
        display_board(board)
        print(f"{other} wins!" if win_check(board, other) else "It's a tie!")
        if not replay():
            break


if __name__ == "__main__":
    main()
