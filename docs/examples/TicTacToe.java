/** Takes the centre if it can, and otherwise the first empty square. */
public class TicTacToe {
    static void moveAI(char[][] board) {
        int middle = board.length / 2;
        if (board[middle][middle] == ' ') {
            board[middle][middle] = 'O';
            return;
        }
        for (char[] row : board) {
            for (int column = 0; column < row.length; column++) {
                if (row[column] == ' ') {
                    row[column] = 'O';
                    return;
                }
            }
        }
    }
}
