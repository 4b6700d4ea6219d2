import java.util.Scanner;

/** It reads "1 2" from one line, counts its moves in a field, and prefers the centre. */
public class Counter {
    static int moves;

    static void initBoard(char[][] board) {
        moves = 0;
        for (char[] row : board) {
            row[0] = row[1] = row[2] = ' ';
        }
    }

    static void moveHuman(char[][] board) {
        String line = new Scanner(System.in).nextLine();
        if (line.matches("[0-2] [0-2]") && board[line.charAt(0) - '0'][line.charAt(2) - '0'] == ' ') {
            board[line.charAt(0) - '0'][line.charAt(2) - '0'] = 'X';
            moves++;
            return;
        }
        moveHuman(board);
    }

    static void moveAI(char[][] board) {
        if (++moves > 9) {
            return;
        }
        int at = 4;
        while (board[at / 3][at % 3] != ' ') {
            at = (int) (Math.random() * 9);
        }
        board[at / 3][at % 3] = 'O';
    }
}
