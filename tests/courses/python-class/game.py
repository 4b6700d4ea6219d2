"""A right solution. It also serves as its course's starter."""

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Game:
    def __init__(self):
        self.cells = [None] * 9

    def play(self, position):
        self.cells[position] = "X" if self.cells.count(None) % 2 else "O"

    def cell(self, position):
        return self.cells[position]

    def turn(self):
        return "X" if len(self.moves()) % 2 else "O"

    def moves(self):
        return [at for at in range(9) if self.cells[at] is None]

    def winner(self):
        for a, b, c in LINES:
            if self.cells[a] and self.cells[a] == self.cells[b] == self.cells[c]:
                return self.cells[a]
        return None

    def is_full(self):
        return not self.moves()

    def after(self, position):
        if position not in self.moves():
            return None
        game = Game()
        game.cells = list(self.cells)
        game.play(position)
        return game


def new_game():
    return Game()


def ask(game):
    while True:
        position = int(input("Square? "))
        if position in game.moves():
            return position
