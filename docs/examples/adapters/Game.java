/** The kind of file that PrivateField.java is for. */
public class Game {
    private char[][] board = {{' ', ' ', ' '}, {' ', ' ', ' '}, {' ', ' ', ' '}};

    void computerTurn() {
        for (int index = 0; index < 9; index++) {
            if (board[index / 3][index % 3] == ' ') {
                board[index / 3][index % 3] = 'O';
                return;
            }
        }
    }
}
