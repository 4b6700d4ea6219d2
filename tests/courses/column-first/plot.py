"""A right solution. It also serves as its course's starter."""

import random


def wipe(grid):
    for line in grid:
        line[:] = [""] * 3


def plot(x, y, mark, grid):
    grid[y - 1][x - 1] = mark


def blank(x, y, grid):
    return grid[y - 1][x - 1] == ""


def human(grid, mark):
    while True:
        y, x = (int(word) for word in input("Row and column? ").split())
        if 1 <= x <= 3 and 1 <= y <= 3 and blank(x, y, grid):
            return plot(x, y, mark, grid)


def computer(grid):
    squares = [(x, y) for x in (1, 2, 3) for y in (1, 2, 3) if blank(x, y, grid)]
    plot(*random.choice(squares), "O", grid)


def size(side):
    return side * side
