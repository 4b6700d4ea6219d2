package ttthook;

import java.time.Duration;
import java.util.function.BiFunction;

/** What a student's patched text calls while it is marked. Each load of their classes has its own. */
public final class TttHook {
    /** The runner sets this. It gives the answer in an array of one, or null if there is none. */
    public static BiFunction<String, Object[], Object[]> standIns;
    private static Object answer;

    private TttHook() {}

    /** Whether ttt answers this call in place of the student's faulty method. */
    public static boolean answers(String method, Object[] arguments) {
        Object[] given = standIns == null ? null : standIns.apply(method, arguments);
        if (given != null) {
            answer = given[0];
        }
        return given != null;
    }

    @SuppressWarnings("unchecked")
    public static <T> T answer() {
        return (T) answer;
    }

    /** How long to sleep. Any other thread still pauses, or it could flood the output. */
    public static long pause(long time) {
        return isMainThread() ? 0 : time;
    }

    public static long pause(long milliseconds, int nanoseconds) {
        return pause(milliseconds);
    }

    public static Duration pause(Duration time) {
        return isMainThread() ? Duration.ZERO : time;
    }

    /** This time in milliseconds, and all that the runner has added to the clock. */
    public static long later(long time) {
        return time + Long.getLong("ttt.later", 0);
    }

    private static boolean isMainThread() {
        return Thread.currentThread().getName().equals("main");
    }
}
