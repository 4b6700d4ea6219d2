import java.io.*;

/** It reads "1,2" with a reader that main makes. It wins or blocks, and is otherwise not random. */
public class Comma {
    static BufferedReader reader;

    public static void main(String[] args) {
        reader = new BufferedReader(new InputStreamReader(System.in));
    }

    static void initBoard(char[][] board) {
        for (int row = 0; row < board.length; row++) {
            board[row] = new char[] {' ', ' ', ' '};
        }
    }

    static void moveHuman(char[][] board) {
        while (true) {
            try {
                String[] parts = reader.readLine().split(",");
                int row = Integer.parseInt(parts[0]);
                int column = Integer.parseInt(parts[1]);
                if (board[row][column] == ' ') {
                    board[row][column] = 'X';
                    return;
                }
            } catch (Throwable error) {
                System.out.println("Again, please.");
            }
        }
    }

    static boolean wins(char[][] board, char mark) {
        for (String line : "012 345 678 036 147 258 048 246".split(" ")) {
            if (line.chars().allMatch(at -> board[(at - '0') / 3][(at - '0') % 3] == mark)) {
                return true;
            }
        }
        return false;
    }

    static void moveAI(char[][] board) {
        for (char mark : "OX?".toCharArray()) {
            for (int at : new int[] {4, 0, 2, 6, 8, 1, 3, 5, 7}) {
                if (board[at / 3][at % 3] == ' ') {
                    board[at / 3][at % 3] = mark;
                    boolean isGood = mark == '?' || wins(board, mark);
                    board[at / 3][at % 3] = isGood ? 'O' : ' ';
                    if (isGood) {
                        return;
                    }
                }
            }
        }
    }
}
