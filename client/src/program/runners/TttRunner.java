import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.tools.*;

/**
 * Lets ttt call a student's moveAI. Arguments: PREFIX FOLDER.
 *
 * <p>FOLDER has one source file in each of its folders 0, 1, 2 and so on. The first should have
 * moveAI, and the others are what it needs.
 *
 * <p>Every line for ttt starts with PREFIX. The student's own printing goes to standard error.
 */
final class TttRunner {
    private static final int TRACE_FRAMES = 8;
    private static final PrintStream REPLIES =
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    private static final String[] CLASS_PATH = System.getProperty("java.class.path").split(File.pathSeparator);
    private static String prefix;
    /** The object on which moveAI is called, or null if it is static. */
    private static Object owner;

    public static void main(String[] args) throws Exception {
        prefix = args[0];
        var questions = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(InputStream.nullInputStream());
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8));
        System.setOut(System.err);

        List<Path> sources = new ArrayList<>();
        for (int number = 0; Files.exists(Path.of(args[1], "" + number)); number++) {
            sources.add(Path.of(args[1], "" + number).toFile().listFiles()[0].toPath());
        }
        Path classes = Path.of(args[1], "classes");
        if (!Files.exists(classes)) {
            compile(sources, Files.createDirectory(classes));
        }
        Method moveAI = find(sources.get(0), classes);
        reply("ready", "");
        for (String question; (question = questions.readLine()) != null; ) {
            answer(moveAI, question.split(" "));
        }
        Runtime.getRuntime().halt(0);
    }

    private static void reply(String kind, String text) {
        REPLIES.print("\n" + prefix + " " + kind + " " + text.strip().replaceAll("\\R", "\u001f") + "\n");
    }

    private static Error giveUp(String kind, String why) {
        reply(kind, why);
        Runtime.getRuntime().halt(1);
        return new AssertionError();
    }

    private static void compile(List<Path> sources, Path classes) throws IOException {
        List<JavaFileObject> units = new ArrayList<>();
        for (Path file : sources) {
            String source = Files.readString(file);
            units.add(new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                    return source;
                }

                @Override
                public String getName() {
                    return file.getFileName().toString();
                }

                // Files get renamed when they are handed in, so any class may be in any file.
                @Override
                public boolean isNameCompatible(String name, JavaFileObject.Kind kind) {
                    return !name.endsWith("-info");
                }
            });
        }
        var options = List.of("-d", classes.toString(), "-sourcepath", classes.toString(), "-g", "-nowarn",
                "-cp", String.join(File.pathSeparator, CLASS_PATH), "-proc:none", "-Xmaxerrs", "10",
                "-XDstringConcat=inline");
        var words = new StringWriter();
        if (!ToolProvider.getSystemJavaCompiler().getTask(words, null, null, options, null, units).call()) {
            throw giveUp("fatal", "the code does not compile; fix it and try again\n" + words);
        }
    }

    /** Every method of the compiled classes. Those of the first file come first. */
    private static List<Method> methods(String source, Path classes) throws Exception {
        // The new classes come first, so that an old copy on the CLASSPATH is not used.
        List<URL> places = new ArrayList<>(List.of(classes.toUri().toURL()));
        for (String place : CLASS_PATH) {
            places.add(Path.of(place).toUri().toURL());
        }
        var loader = new URLClassLoader(places.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
        List<String> names;
        try (Stream<Path> files = Files.walk(classes)) {
            names = files.map(path -> classes.relativize(path).toString().replace(File.separatorChar, '.'))
                    .filter(name -> name.endsWith(".class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()))
                    .sorted(Comparator.comparing((String name) -> !declares(source, name)).thenComparing(name -> name))
                    .collect(Collectors.toList());
        }
        List<Method> methods = new ArrayList<>();
        for (String name : names) {
            Method[] declared = Class.forName(name, false, loader).getDeclaredMethods();
            Arrays.sort(declared, Comparator.comparing(Method::getName));
            methods.addAll(List.of(declared));
        }
        return methods;
    }

    private static boolean declares(String source, String className) {
        String simple = className.replaceFirst(".*[.$]", "");
        return java.util.regex.Pattern.compile("class\\s+\\Q" + simple + "\\E\\b").matcher(source).find();
    }

    private static Method find(Path file, Path classes) throws Exception {
        List<Method> methods = methods(Files.readString(file), classes);
        // A method that is static, and spelled just so, is the surest.
        methods.sort(Comparator.comparing(it -> !it.getName().equals("moveAI") || !Modifier.isStatic(it.getModifiers())));
        String hint = "";
        for (Method method : methods) {
            if (!method.getName().equalsIgnoreCase("moveAI")
                    || !Arrays.equals(method.getParameterTypes(), new Class<?>[] {char[][].class})) {
                continue;
            }
            try {
                Class<?> type = method.getDeclaringClass();
                Class.forName(type.getName(), true, type.getClassLoader());
                if (!Modifier.isStatic(method.getModifiers())) {
                    Constructor<?> constructor = type.getDeclaredConstructor();
                    constructor.setAccessible(true);
                    owner = constructor.newInstance();
                }
                method.setAccessible(true);
                return method;
            } catch (NoSuchMethodException | InstantiationException noConstructor) {
                hint = ", whose class has no constructor without parameters";
            } catch (ExceptionInInitializerError | InvocationTargetException error) {
                throw giveUp("fatal", file.getFileName() + " failed while it was being loaded: " + describe(error.getCause()));
            }
        }
        String near = methods.stream()
                .filter(it -> !it.isSynthetic() && it.getName().matches("(?i)ai.*|.*(move|minimax|best|comp|ai$).*"))
                .limit(3)
                .map(TttRunner::signature)
                .collect(Collectors.joining(" and "));
        throw giveUp("missing", file.getFileName() + " has no method static void moveAI(char[][] board)"
                + (near.isEmpty() ? "" : ", but it has " + near + hint)
                + "; add that method, or fit your own to it with --adapter");
    }

    private static String signature(Method method) {
        String parameters = Arrays.stream(method.getParameterTypes()).map(Class::getSimpleName).collect(Collectors.joining(", "));
        return method.getName() + "(" + parameters + ")";
    }

    private static void answer(Method moveAI, String[] question) throws IllegalAccessException {
        String cells = question[0];
        int size = (int) Math.round(Math.sqrt(cells.length()));
        char[][] before = new char[size][size];
        char[][] board = new char[size][size];
        for (int i = 0; i < cells.length(); i++) {
            char cell = cells.charAt(i);
            char seen = cell == '.' ? ' ' : cell == question[1].charAt(0) ? 'O' : 'X';
            before[i / size][i % size] = board[i / size][i % size] = seen;
        }
        try {
            report(before, board, moveAI.invoke(owner, (Object) board));
        } catch (InvocationTargetException thrown) {
            reply("failed", describe(thrown.getCause()));
        }
    }

    /** A single new O on the board is the move. Otherwise it may be returned as {row, column}. */
    private static void report(char[][] before, char[][] after, Object returned) {
        var changes = new ArrayList<String>();
        String move = null;
        for (int row = 0; row < before.length; row++) {
            if (after[row] == null || after[row].length != before.length) {
                reply("illegal", "moveAI replaced row " + row + " with one of another length");
                return;
            }
            for (int column = 0; column < before.length; column++) {
                char now = after[row][column];
                if (now != before[row][column]) {
                    changes.add("'" + now + "' at row " + row + " column " + column);
                    move = now == 'O' ? row + " " + column : null;
                }
            }
        }
        if (changes.size() == 1 && move != null) {
            reply("move", move);
        } else if (returned instanceof int[]) {
            int[] pair = (int[]) returned;
            if (pair.length == 2) {
                reply("move", pair[0] + " " + pair[1]);
            } else {
                reply("illegal", "moveAI returned " + Arrays.toString(pair) + ", not {row, column}");
            }
        } else if (changes.isEmpty()) {
            reply("illegal", "moveAI made no new mark; it must write an 'O' into an empty square of its board");
        } else {
            reply("illegal", "moveAI must write one 'O', but wrote " + String.join(" and ", changes));
        }
    }

    /** The trace down to moveAI, without the bulk of a deep recursion. */
    private static String describe(Throwable error) {
        String trace = Arrays.stream(error.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().matches(".*\\.reflect\\..*|java\\.lang\\.Class"))
                .limit(TRACE_FRAMES)
                .map(frame -> "\n  at " + frame)
                .collect(Collectors.joining());
        String hint = "\nNothing can be read from the keyboard here: use the board that is passed in.";
        return error + trace + (trace.contains("java.util.Scanner") ? hint : "");
    }
}
