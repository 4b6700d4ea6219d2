import java.util.*;

/** It refuses each number at once, pauses, and takes its seed from the clock. */
public class OneByOne {
    public static char[][] initBoard(char board[][]) {
        for (char[] row : board) {
            Arrays.fill(row, ' ');
        }
        return board;
    }

    private static int ask(Scanner keys, String what) {
        while (true) {
            System.out.println(what + ":");
            try {
                int number = Integer.parseInt(keys.nextLine().trim());
                if (number >= 0 && number < 3) {
                    return number;
                }
            } catch (Exception error) {
                System.err.println("Type a number.");
            }
        }
    }

    public static void movePlayer(char[][] board) {
        Scanner keys = new Scanner(System.in);
        int row = ask(keys, "Row");
        int column = ask(keys, "Column");
        if (board[row][column] == ' ') {
            board[row][column] = 'X';
        } else {
            movePlayer(board);
        }
    }

    public static void moveAI(char[][] board) {
        try {
            Thread.sleep(3000);
        } catch (InterruptedException error) {
            return;
        }
        List<Integer> free = new ArrayList<>();
        for (int index = 0; index < 9; index++) {
            if (board[index / 3][index % 3] == ' ') {
                free.add(index);
            }
        }
        int index = free.get(new Random(System.currentTimeMillis()).nextInt(free.size()));
        board[index / 3][index % 3] = 'O';
    }
}
