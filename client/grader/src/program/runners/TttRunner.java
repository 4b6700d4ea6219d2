import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import javax.tools.*;

/**
 * Loads a student's files, lists their methods, and calls one. It knows nothing of the game.
 *
 * <p>Each request is a line with a JSON list. Each reply is a line that starts with the word given
 * as the argument, so that it cannot be confused with what the student prints. There are no lambdas
 * or streams here, because Java is slow to set up the first ones.
 */
final class TttRunner {
    private static final int TRACE_FRAMES = 8;
    private static final int READS_BEFORE_GIVING_UP = 3;
    private static final FileOutputStream OUTPUT = new FileOutputStream(FileDescriptor.out);
    private static final Keyboard KEYBOARD = new Keyboard();
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static String prefix;
    private static boolean isMarking;
    private static long millisecondsAdded;
    private static Path classes;
    /** The text of each file. The first file's methods are listed first. */
    private static final List<String> SOURCES = new ArrayList<>();
    private static final List<String> CLASS_NAMES = new ArrayList<>();
    private static URLClassLoader loader;
    private static Method prepared;
    /** The object on which that method is called, or null if it is static. */
    private static Object owner;

    public static void main(String[] args) throws Exception {
        prefix = args[0];
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(KEYBOARD);
        // With everything in one pipe, ttt can tell which call printed what.
        System.setOut(new PrintStream(OUTPUT, true, StandardCharsets.UTF_8) {
            @Override
            public void close() {}
        });
        System.setErr(System.out);
        for (String line; (line = requests.readLine()) != null; ) {
            reply(answer((List<?>) new Json(line).read()));
        }
        Runtime.getRuntime().halt(0);
    }

    private static Map<String, Object> answer(List<?> request) throws Exception {
        switch ((String) request.get(0)) {
            case "open":
                isMarking = (Boolean) request.get(2);
                return open(Path.of((String) request.get(1)));
            case "load":
                return load();
            case "list_functions":
                return listFunctions();
            case "prepare":
                return prepare((String) request.get(1));
            default:
                return call((List<?>) request.get(2), (List<?>) request.get(3));
        }
    }

    private static void reply(Map<String, Object> fields) throws IOException {
        var line = new StringBuilder("\n" + prefix + " ");
        Json.write(fields, line);
        OUTPUT.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    }

    /** The folder has one source file in each of its folders 0, 1, 2 and so on. */
    private static Map<String, Object> open(Path folder) throws IOException {
        List<JavaFileObject> written = new ArrayList<>();
        List<JavaFileObject> changed = new ArrayList<>();
        for (int number = 0; Files.exists(folder.resolve("" + number)); number++) {
            Path file = folder.resolve("" + number).toFile().listFiles()[0].toPath();
            Path other = folder.resolve("changed").resolve(folder.relativize(file));
            SOURCES.add(Files.readString(file));
            written.add(unit(file));
            changed.add(unit(Files.exists(other) ? other : file));
        }
        classes = folder.resolve("classes");
        if (!Files.exists(classes)) {
            Files.createDirectory(classes);
            // An error must be shown in the student's own words, so their text has the last say.
            boolean hasChanges = Files.exists(folder.resolve("changed"));
            String error = hasChanges && compile(changed) == null ? null : compile(written);
            if (error != null) {
                return Map.of("compiler_error", error);
            }
        }
        findClasses(classes.toFile(), "");
        return Map.of();
    }

    private static JavaFileObject unit(Path file) {
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
                return Files.readString(file);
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
        };
    }

    /** Returns the compiler's message, or null if there is no error. */
    private static String compile(List<JavaFileObject> units) {
        var options = List.of("-d", classes.toString(), "-sourcepath", classes.toString(), "-g", "-nowarn",
                "-cp", CLASS_PATH, "-proc:none", "-Xmaxerrs", "10", "-XDstringConcat=inline");
        var words = new StringWriter();
        var task = ToolProvider.getSystemJavaCompiler().getTask(words, null, null, options, null, units);
        return task.call() ? null : words.toString();
    }

    private static void findClasses(File folder, String packageName) {
        File[] files = folder.listFiles();
        Arrays.sort(files);
        for (File file : files) {
            String name = file.getName().replace(".class", "");
            if (file.isDirectory()) {
                findClasses(file, packageName + name + ".");
            } else {
                String simple = name.substring(name.lastIndexOf('$') + 1);
                boolean isFirst = Pattern.compile("class\\s+\\Q" + simple + "\\E\\b").matcher(SOURCES.get(0)).find();
                CLASS_NAMES.add(isFirst ? 0 : CLASS_NAMES.size(), packageName + name);
            }
        }
    }

    /** A new class loader gives every static field its first value again. */
    private static Map<String, Object> load() throws IOException {
        // The new classes come first, so that an old copy on the CLASSPATH is not used.
        List<URL> places = new ArrayList<>(List.of(classes.toUri().toURL()));
        for (String place : CLASS_PATH.split(File.pathSeparator)) {
            places.add(Path.of(place).toUri().toURL());
        }
        if (loader != null) {
            loader.close();
        }
        loader = new URLClassLoader(places.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
        KEYBOARD.isClosed = false;
        return Map.of();
    }

    private static String id(Method method) {
        return method.getDeclaringClass().getName() + " " + method.getName() + " " + parameters(method);
    }

    private static List<String> parameters(Method method) {
        List<String> names = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            names.add(type.getSimpleName());
        }
        return names;
    }

    /** Static methods come first. The others need a constructor without parameters. */
    private static Map<String, Object> listFunctions() throws ClassNotFoundException {
        List<Object> ofClasses = new ArrayList<>();
        List<Object> ofObjects = new ArrayList<>();
        for (String name : CLASS_NAMES) {
            Class<?> type = Class.forName(name, false, loader);
            boolean canMake = false;
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                canMake |= constructor.getParameterCount() == 0 && !Modifier.isAbstract(type.getModifiers());
            }
            for (Method method : type.getDeclaredMethods()) {
                var fields = Map.of("id", id(method), "name", method.getName(),
                        "parameters", parameters(method), "required", method.getParameterCount());
                if (Modifier.isStatic(method.getModifiers())) {
                    ofClasses.add(fields);
                } else if (canMake) {
                    ofObjects.add(fields);
                }
            }
        }
        ofClasses.addAll(ofObjects);
        return Map.of("functions", ofClasses);
    }

    /** Runs the code that must come before a call of this method. */
    private static Map<String, Object> prepare(String id) throws ReflectiveOperationException {
        KEYBOARD.type(List.of());
        try {
            Class<?> type = Class.forName(id.substring(0, id.indexOf(' ')), true, loader);
            for (Method method : type.getDeclaredMethods()) {
                prepared = id(method).equals(id) ? method : prepared;
            }
            prepared.setAccessible(true);
            owner = null;
            if (!Modifier.isStatic(prepared.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                owner = constructor.newInstance();
            }
            if (isMarking) {
                setFieldsThatMainWouldSet(type);
            }
            return Map.of();
        } catch (InvocationTargetException | Error error) {
            return Map.of("exception", describe(error.getCause() == null ? error : error.getCause()));
        }
    }

    /** A right program may make its Scanner or its Random in main, which never runs here. */
    private static void setFieldsThatMainWouldSet(Class<?> type) throws IllegalAccessException {
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            if (!Modifier.isStatic(field.getModifiers()) || field.get(null) != null) {
                continue;
            }
            var assignment = Pattern.compile("\\b\\Q" + field.getName() + "\\E\\s*=\\s*new\\b");
            if (!assignment.matcher(String.join("\n", SOURCES)).find()) {
                continue;
            }
            if (field.getType() == Scanner.class) {
                field.set(null, new Scanner(KEYBOARD));
            } else if (field.getType() == BufferedReader.class) {
                field.set(null, new BufferedReader(new InputStreamReader(KEYBOARD, StandardCharsets.UTF_8)));
            } else if (field.getType() == Random.class) {
                field.set(null, new Random());
            }
        }
    }

    private static Map<String, Object> call(List<?> values, List<?> typed) throws IllegalAccessException {
        Object[] arguments = new Object[values.size()];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = convert(values.get(index), prepared.getParameterTypes()[index]);
        }
        KEYBOARD.type(typed);
        // Seconds pass between a person's moves, so a seed from the clock is random for them.
        millisecondsAdded += 1000 + (long) (Math.random() * 60_000);
        System.setProperty("ttt.later", Long.toString(millisecondsAdded));
        Map<String, Object> reply = new HashMap<>();
        long began = System.nanoTime();
        try {
            reply.put("returned", prepared.invoke(owner, arguments));
        } catch (InvocationTargetException thrown) {
            reply.put("exception", describe(thrown.getCause()));
        }
        reply.put("seconds", (System.nanoTime() - began) / 1e9);
        reply.put("arguments_after", arguments);
        reply.put("lines_read", KEYBOARD.reads);
        reply.put("asked_again", !typed.isEmpty() && KEYBOARD.reads > typed.size());
        reply.put("closed_input", KEYBOARD.isClosed);
        return reply;
    }

    private static Object convert(Object value, Class<?> type) {
        if (!type.isArray()) {
            return type == char.class ? (Object) ((String) value).charAt(0) : value;
        }
        List<?> items = (List<?>) value;
        Object array = Array.newInstance(type.getComponentType(), items.size());
        for (int index = 0; index < items.size(); index++) {
            Array.set(array, index, convert(items.get(index), type.getComponentType()));
        }
        return array;
    }

    /** Its kind, and a trace without this file's frames or the bulk of a deep recursion. */
    private static List<String> describe(Throwable error) {
        var trace = new StringBuilder(error.toString());
        int count = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            String name = frame.getClassName();
            if (name.contains(".reflect.") || name.equals("java.lang.Class") || ++count > TRACE_FRAMES) {
                break;
            }
            trace.append("\n  at ").append(frame);
        }
        return List.of(error.getClass().getSimpleName(), trace.toString());
    }

    /** Gives out the typed lines one at a time, as a keyboard does. */
    private static final class Keyboard extends InputStream {
        private List<?> lines = List.of();
        private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);
        int reads;
        boolean isClosed;

        void type(List<?> typed) {
            lines = typed;
            line.skip(line.available());
            reads = 0;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int start, int length) throws IOException {
            if (isClosed) {
                throw new IOException("Stream closed");
            }
            if (line.available() == 0 && !lines.isEmpty()) {
                reads++;
                // A loop that catches every error would ask for ever.
                if (reads == lines.size() + READS_BEFORE_GIVING_UP) {
                    reply(Map.of("asked_again", true, "has_exited", true));
                    Runtime.getRuntime().halt(0);
                }
                if (reads > lines.size()) {
                    throw new Error("nothing more was typed");
                }
                line = new ByteArrayInputStream((lines.get(reads - 1) + "\n").getBytes(StandardCharsets.UTF_8));
            }
            return line.read(buffer, start, length);
        }

        @Override
        public int available() {
            return line.available();
        }

        @Override
        public void close() {
            isClosed = true;
        }
    }

    /** Java has no JSON of its own. This reads what ttt sends: lists, text, whole numbers, true and false. */
    private static final class Json {
        private final String text;
        private int at;

        Json(String text) {
            this.text = text;
        }

        Object read() {
            int start = at;
            char first = text.charAt(at++);
            if (first == '[') {
                List<Object> items = new ArrayList<>();
                while (text.charAt(at) != ']') {
                    items.add(read());
                    at += text.charAt(at) == ',' ? 1 : 0;
                }
                at++;
                return items;
            }
            if (first == '"') {
                var letters = new StringBuilder();
                for (char letter; (letter = text.charAt(at++)) != '"'; ) {
                    letters.append(letter == '\\' ? readEscape() : letter);
                }
                return letters.toString();
            }
            while (Character.isLetterOrDigit(text.charAt(at))) {
                at++;
            }
            return Character.isLetter(first) ? (Object) (first == 't') : Integer.valueOf(text.substring(start, at));
        }

        private char readEscape() {
            char letter = text.charAt(at++);
            if (letter != 'u') {
                return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
            }
            at += 4;
            return (char) Integer.parseInt(text.substring(at - 4, at), 16);
        }

        static void write(Object value, StringBuilder out) {
            write(value, out, new ArrayList<>());
        }

        /** An array that is met a second time is written as true, because changing one changes both. */
        private static void write(Object value, StringBuilder out, List<Object> arrays) {
            if (value instanceof Map) {
                String before = "";
                out.append('{');
                for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
                    write(String.valueOf(field.getKey()), out.append(before));
                    write(field.getValue(), out.append(':'));
                    before = ",";
                }
                out.append('}');
            } else if (value instanceof Collection) {
                write(((Collection<?>) value).toArray(), out, arrays);
            } else if (value != null && value.getClass().isArray()) {
                if (arrays.contains(value)) {
                    out.append(true);
                    return;
                }
                arrays.add(value);
                out.append('[');
                for (int index = 0; index < Array.getLength(value); index++) {
                    write(Array.get(value, index), out.append(index > 0 ? "," : ""), arrays);
                }
                out.append(']');
            } else if (value instanceof String || value instanceof Character) {
                out.append('"');
                for (char letter : value.toString().toCharArray()) {
                    if (letter < ' ' || letter == '"' || letter == '\\') {
                        out.append("\\u").append(Integer.toHexString(0x10000 + letter).substring(1));
                    } else {
                        out.append(letter);
                    }
                }
                out.append('"');
            } else if (value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
                out.append(value);
            } else {
                out.append(value instanceof Boolean ? value : null);
            }
        }
    }
}
