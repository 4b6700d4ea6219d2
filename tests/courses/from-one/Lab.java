import java.util.Arrays;
import java.util.Scanner;

/** A right solution. It also serves as its course's starter. */
public class Lab {
    static Scanner in = new Scanner(System.in);

    static String[] make() {
        String[] board = new String[9];
        Arrays.fill(board, " ");
        return board;
    }

    static void put(String[] board, int position, String mark) {
        board[position - 1] = mark;
    }

    static boolean free(String[] board, int position) {
        return board[position - 1].equals(" ");
    }

    static String[] with(String[] board, String mark, int position) {
        if (!free(board, position)) {
            throw new IllegalArgumentException("taken");
        }
        String[] next = board.clone();
        put(next, position, mark);
        return next;
    }

    static int ask(String[] board, Scanner in) {
        int position = in.nextInt();
        return position >= 1 && position <= 9 && free(board, position) ? position : ask(board, in);
    }

    static String side() {
        String typed = in.nextLine().toUpperCase();
        return typed.equals("X") || typed.equals("O") ? typed : side();
    }
}
