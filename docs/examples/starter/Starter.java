/**
 * Write the AI. To see how good it is, run: ttt check Starter.java
 *
 * <p>Each square of the board is 'X', 'O' or ' '. You are always O. Each board comes from another
 * game, so keep nothing between calls.
 */
public class Starter {
    /** Writes one 'O' into an empty square. */
    static void moveAI(char[][] board) {
        // Step 1: if a square wins the game, take it.
        // Step 2: if X could win on a square, take that one.
        // Step 3: look ahead to the end of the game, with minimax.
        for (int row = 0; row < board.length; row++) {
            for (int column = 0; column < board.length; column++) {
                if (board[row][column] == ' ') {
                    board[row][column] = 'O';
                    return;
                }
            }
        }
    }
}
