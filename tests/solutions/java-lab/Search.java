import java.util.Scanner;

/** It asks again for only the bad number, and its AI never loses. */
public class Search {
    static final Scanner KEYS = new Scanner(System.in);

    static void initBoard(char[][] board) {
        for (int index = 0; index < 9; index++) {
            board[index / 3][index % 3] = ' ';
        }
    }

    static void moveHuman(char[][] board) {
        int row;
        int column;
        do {
            row = KEYS.nextInt();
            column = KEYS.nextInt();
            while (row < 0 || row > 2) {
                row = KEYS.nextInt();
            }
            while (column < 0 || column > 2) {
                column = KEYS.nextInt();
            }
        } while (board[row][column] != ' ');
        board[row][column] = 'X';
    }

    static boolean hasLine(char[][] b, char m) {
        boolean found = b[1][1] == m && (b[0][0] == m && b[2][2] == m || b[0][2] == m && b[2][0] == m);
        for (int i = 0; i < 3; i++) {
            found |= b[i][0] == m && b[i][1] == m && b[i][2] == m;
            found |= b[0][i] == m && b[1][i] == m && b[2][i] == m;
        }
        return found;
    }

    /** Returns the value for the mover, and the square that gives it. */
    static int[] best(char[][] board, char mark, char other) {
        int[] best = {-2, -1};
        for (int at = 0; at < 9; at++) {
            if (board[at / 3][at % 3] == ' ') {
                board[at / 3][at % 3] = mark;
                int value = hasLine(board, mark) ? 1 : -best(board, other, mark)[0];
                board[at / 3][at % 3] = ' ';
                best = value > best[0] ? new int[] {value, at} : best;
            }
        }
        return best[1] < 0 ? new int[] {0, -1} : best;
    }

    static void moveAI(char[][] board) {
        int at = best(board, 'O', 'X')[1];
        board[at / 3][at % 3] = 'O';
    }
}
