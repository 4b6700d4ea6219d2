package ttthook;

import java.util.function.BiFunction;

/** Lets ttt answer in place of a student's faulty method. It is compiled with the student's files. */
public final class TttHook {
    /** The runner sets this. It gives the answer in an array of one, or null if there is none. */
    public static BiFunction<String, Object[], Object[]> standIns;
    private static Object answer;

    private TttHook() {}

    public static boolean tttAnswers(String method, Object[] arguments) {
        Object[] given = standIns == null ? null : standIns.apply(method, arguments);
        if (given != null) {
            answer = given[0];
        }
        return given != null;
    }

    @SuppressWarnings("unchecked")
    public static <T> T tttAnswer() {
        return (T) answer;
    }
}
