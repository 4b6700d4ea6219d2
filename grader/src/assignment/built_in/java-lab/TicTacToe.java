import java.util.Random;
import java.util.Scanner;

/**
 * Tic-tac-toe: you are X, and the computer is O. Write the three empty methods.
 *
 * <p>To play: java TicTacToe.java
 *
 * <p>To see your score: ttt check --assignment java-lab TicTacToe.java
 *
 * <p>The board is board[row][column], and both count from 0. Each square is 'X', 'O' or ' '.
 */
public class TicTacToe {
    static Scanner in = new Scanner(System.in);
    static Random random = new Random();

    /** Makes every square of the board a space. */
    static void initBoard(char[][] board) {
    }

    /**
     * Reads a row and then a column, each from 0 to 2, and puts an X there. Asks again, as often as
     * needed, when a number is too high or negative, or when the square is taken.
     */
    static void moveHuman(char[][] board) {
    }

    /** Puts one O on a free square of this board, chosen at random. At least one is free. */
    static void moveAI(char[][] board) {
    }

    // The rest is finished.

    public static void main(String[] args) {
        char[][] board = new char[3][3];
        initBoard(board);
        for (int move = 0; move < 9 && checkWinner(board) == ' '; move++) {
            if (move % 2 == 0) {
                printBoard(board);
                moveHuman(board);
            } else {
                moveAI(board);
            }
        }
        printBoard(board);
        char winner = checkWinner(board);
        System.out.println(winner == ' ' ? "It's a tie!" : winner + " wins!");
    }

    static void printBoard(char[][] board) {
        System.out.println("    0   1   2");
        for (int row = 0; row < 3; row++) {
            System.out.println("  +---+---+---+");
            System.out.println(row + " | " + board[row][0] + " | " + board[row][1] + " | " + board[row][2] + " |");
        }
        System.out.println("  +---+---+---+");
    }

    /** Returns 'X' or 'O' if that side has three in a line, and otherwise a space. */
    static char checkWinner(char[][] board) {
        for (char mark : new char[] {'X', 'O'}) {
            boolean hasLine = board[0][0] == mark && board[1][1] == mark && board[2][2] == mark;
            hasLine |= board[0][2] == mark && board[1][1] == mark && board[2][0] == mark;
            for (int i = 0; i < 3; i++) {
                hasLine |= board[i][0] == mark && board[i][1] == mark && board[i][2] == mark;
                hasLine |= board[0][i] == mark && board[1][i] == mark && board[2][i] == mark;
            }
            if (hasLine) {
                return mark;
            }
        }
        return ' ';
    }
}
