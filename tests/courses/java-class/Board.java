import java.util.Arrays;
import java.util.Scanner;

/** A right solution. It also serves as its course's starter. */
public class Board {
    private static final Scanner IN = new Scanner(System.in);
    private final char[] cells = "---------".toCharArray();

    void put(int row, int column, char mark) {
        cells[3 * row + column] = mark;
    }

    char at(int row, int column) {
        return cells[3 * row + column];
    }

    boolean hasWon(char mark) {
        for (String line : "012 345 678 036 147 258 048 246".split(" ")) {
            if (line.chars().allMatch(digit -> cells[digit - '0'] == mark)) {
                return true;
            }
        }
        return false;
    }

    boolean isOver() {
        return hasWon('X') || hasWon('O') || new String(cells).indexOf('-') < 0;
    }

    boolean isFree(int row, int column) {
        return at(row, column) == '-';
    }

    void reset() {
        Arrays.fill(cells, '-');
    }

    void print() {
        for (int row = 0; row < 3; row++) {
            System.out.println(new String(cells, 3 * row, 3));
        }
    }

    void ask(char mark) {
        int row = IN.nextInt();
        int column = IN.nextInt();
        if (row < 0 || row > 2 || column < 0 || column > 2 || !isFree(row, column)) {
            ask(mark);
        } else {
            put(row, column, mark);
        }
    }

    void guess() {
        int square = (int) (Math.random() * 9);
        if (cells[square] == '-') {
            cells[square] = 'O';
        } else {
            guess();
        }
    }

    static boolean again() {
        return IN.nextLine().equals("y");
    }

    static String toss() {
        return Math.random() < 0.5 ? "heads" : "tails";
    }
}
