import java.util.Random;
import java.util.Scanner;

/** The usual solution. The tests make their wrong ones by changing this one. */
public class Plain {
    static Scanner in = new Scanner(System.in);
    static Random random = new Random();

    static void initBoard(char[][] board) {
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                board[row][column] = ' ';
            }
        }
    }

    static void moveHuman(char[][] board) {
        while (true) {
            System.out.print("Row and column? ");
            int row = in.nextInt();
            int column = in.nextInt();
            if (row < 0 || row > 2 || column < 0 || column > 2) {
                System.out.println("That is off the board.");
            } else if (board[row][column] != ' ') {
                System.out.println("That is taken.");
            } else {
                board[row][column] = 'X';
                return;
            }
        }
    }

    static void moveAI(char[][] board) {
        int row;
        int column;
        do {
            row = random.nextInt(3);
            column = random.nextInt(3);
        } while (board[row][column] != ' ');
        board[row][column] = 'O';
    }
}
