import java.util.ArrayList;
import java.util.List;

/** A right solution. It also serves as its course's starter. */
public class Grid {
    static boolean wins(int[][] g, int p) {
        for (int i = 0; i < 3; i++) {
            if (g[i][0] + g[i][1] + g[i][2] == 3 * p || g[0][i] + g[1][i] + g[2][i] == 3 * p) {
                return true;
            }
        }
        return g[0][0] + g[1][1] + g[2][2] == 3 * p || g[0][2] + g[1][1] + g[2][0] == 3 * p;
    }

    static List<int[]> open(int[][] g) {
        List<int[]> squares = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            if (g[i / 3][i % 3] == 0) {
                squares.add(new int[] {i / 3, i % 3});
            }
        }
        return squares;
    }

    static boolean filled(int[][] g) {
        return open(g).isEmpty();
    }

    static int score(int[][] g) {
        if (wins(g, 1)) {
            return 1;
        }
        return wins(g, -1) ? -1 : filled(g) ? 0 : 2;
    }

    static int turn(int[][] g) {
        return open(g).size() % 2 == 1 ? 1 : -1;
    }

    static int valueAfter(int[][] g, int[] square) {
        int p = turn(g);
        g[square[0]][square[1]] = p;
        int value = score(g) * p;
        if (score(g) == 2) {
            value = 1;
            for (int[] reply : open(g)) {
                value = value == -1 ? -1 : Math.min(value, -valueAfter(g, reply));
            }
        }
        g[square[0]][square[1]] = 0;
        return value;
    }

    static int[] best(int[][] g) {
        int[] best = null;
        int most = -2;
        for (int[] square : open(g)) {
            int value = most == 1 ? -2 : valueAfter(g, square);
            if (value > most) {
                most = value;
                best = square;
            }
        }
        return best;
    }

    static boolean between(int n, int low, int high) {
        return low <= n && n <= high;
    }
}
