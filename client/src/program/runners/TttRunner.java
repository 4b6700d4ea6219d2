import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.tools.*;

/**
 * Lets ttt call a student's moveAI. Arguments: MARKER FILE FOLDER.
 *
 * <p>Every line for ttt starts with MARKER. The student's own printing goes to standard error.
 */
final class Adapter {
    private static final int TRACE_FRAMES = 8;
    private static final PrintStream REPLIES =
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    private static String marker;

    public static void main(String[] args) throws Exception {
        marker = args[0];
        var questions = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(InputStream.nullInputStream());
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8));
        System.setOut(System.err);

        Path file = Path.of(args[1]);
        Path classes = Path.of(args[2], "student");
        String source = decode(Files.readAllBytes(file));
        if (!Files.exists(classes)) {
            compile(file, source, Files.createDirectory(classes));
        }
        Method moveAI = find(file, source, classes);
        reply("ready", "");
        for (String question; (question = questions.readLine()) != null; ) {
            answer(moveAI, question.split(" "));
        }
        Runtime.getRuntime().halt(0);
    }

    private static void reply(String kind, String text) {
        REPLIES.print("\n" + marker + " " + kind + " " + text.strip().replaceAll("\\R", "\u001f") + "\n");
    }

    private static Error giveUp(String why) {
        reply("fatal", why);
        Runtime.getRuntime().halt(1);
        return new AssertionError();
    }

    /** Editors on Windows add a byte-order mark, or save in UTF-16 or a Western code page. */
    private static String decode(byte[] bytes) {
        if (bytes.length > 1 && bytes[0] + bytes[1] == (byte) 0xfe + (byte) 0xff) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        try {
            var text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return text.toString().replaceFirst("^\ufeff", "");
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
    }

    private static void compile(Path file, String source, Path classes) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw giveUp("this java has no compiler; install a JDK, and put its java first on your PATH");
        }
        var unit = new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }

            // Files get renamed when they are handed in, so any class may be in any file.
            @Override
            public boolean isNameCompatible(String name, JavaFileObject.Kind kind) {
                return !name.endsWith("-info");
            }
        };
        var options = List.of("-d", classes.toString(), "-cp", classes.toString(), "-g", "-nowarn",
                "-proc:none", "-encoding", "UTF-8", "-Xmaxerrs", "10", "-sourcepath", sourcePath(file, source));
        var words = new StringWriter();
        if (!compiler.getTask(words, null, null, options, null, List.of(unit)).call()) {
            throw giveUp(file + " does not compile; mend it and try again\n" + words);
        }
    }

    /** Where the file's neighbours are: beside it, or under the root of its package. */
    private static String sourcePath(Path file, String source) {
        Matcher declared = Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)").matcher(source);
        int depth = declared.find() ? declared.group(1).split("\\.").length : 0;
        return Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
                .limit(depth + 1L)
                .filter(folder -> !Files.exists(folder.resolve("module-info.java")))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static Method find(Path file, String source, Path classes) throws Exception {
        var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        List<String> names;
        try (Stream<Path> files = Files.walk(classes)) {
            names = files.map(path -> classes.relativize(path).toString().replace(File.separatorChar, '.'))
                    .filter(name -> name.endsWith(".class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()))
                    .sorted(Comparator.comparing((String name) -> !declares(source, name)).thenComparing(name -> name))
                    .collect(Collectors.toList());
        }
        for (String name : names) {
            for (Method method : Class.forName(name, false, loader).getDeclaredMethods()) {
                if (method.getName().equals("moveAI")
                        && Modifier.isStatic(method.getModifiers())
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {char[][].class})) {
                    try {
                        Class.forName(name, true, loader);
                    } catch (ExceptionInInitializerError error) {
                        throw giveUp(file + " failed while it was being loaded: " + describe(error.getCause()));
                    }
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw giveUp(file + " has no method static void moveAI(char[][] board); add it, spelled just so");
    }

    /** The file's own classes come before its neighbours'. */
    private static boolean declares(String source, String className) {
        String simple = className.replaceFirst(".*[.$]", "");
        return Pattern.compile("class\\s+" + Pattern.quote(simple) + "\\b").matcher(source).find();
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
            moveAI.invoke(null, (Object) board);
        } catch (InvocationTargetException thrown) {
            reply("failed", describe(thrown.getCause()));
            return;
        }
        report(before, board);
    }

    private static void report(char[][] before, char[][] after) {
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
        if (changes.isEmpty()) {
            reply("illegal", "moveAI made no new mark; it must write an 'O' into an empty square of its board");
        } else if (changes.size() > 1 || move == null) {
            reply("illegal", "moveAI must write one 'O', but wrote " + String.join(" and ", changes));
        } else {
            reply("move", move);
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
