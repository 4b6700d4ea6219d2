import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import javax.tools.*;

/**
 * Loads a student's files, lists their methods, and calls one. It knows nothing of the game.
 *
 * <p>Each request is a line of JSON, as in request.rs. Each reply is a line that starts with the word
 * given as the argument, so that it cannot be confused with what the student prints. There are no lambdas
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
    private static BufferedReader requests;
    /** The loaded methods and constructors, by their id. */
    private static final Map<String, Executable> FUNCTIONS = new HashMap<>();
    /** The object that was made for a method that is not static, and is called with no recipe. */
    private static Object owner;
    /** How to make and read the object of this call, or null. */
    private static Map<?, ?> recipe;
    private static Object object;
    private static final StandIns STAND_INS = new StandIns();

    public static void main(String[] args) throws Exception {
        prefix = args[0];
        requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(KEYBOARD);
        // With everything in one pipe, ttt can tell which call printed what.
        System.setOut(new PrintStream(OUTPUT, true, StandardCharsets.UTF_8) {
            @Override
            public void close() {}
        });
        System.setErr(System.out);
        for (String line; (line = requests.readLine()) != null; ) {
            reply(answer((Map<?, ?>) new Json(line).read()));
        }
        Runtime.getRuntime().halt(0);
    }

    private static Map<String, Object> answer(Map<?, ?> request) throws Exception {
        switch ((String) request.get("verb")) {
            case "open":
                isMarking = (Boolean) request.get("is_marking");
                classes = Path.of((String) request.get("folder"));
                return open((List<?>) request.get("files"));
            case "load":
                return load((List<?>) request.get("replaced"));
            case "list_functions":
                return listFunctions();
            case "prepare":
                return prepare((String) request.get("function"));
            case "call":
                recipe = (Map<?, ?>) request.get("recipe");
                return call((String) request.get("function"), (List<?>) request.get("arguments"),
                        (List<?>) request.get("typed"));
            case "run":
            case "values_passed_in_a_loop":
                // No statement stands outside a class, and none can be run apart from its method.
                return Map.of();
            default:
                throw new IllegalArgumentException("there is no request " + request.get("verb"));
        }
    }

    private static void reply(Map<String, Object> fields) throws IOException {
        var line = new StringBuilder("\n" + prefix + " ");
        Json.write(fields, line);
        OUTPUT.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    }

    /** A runner that is started again finds the classes that the first one compiled. */
    private static Map<String, Object> open(List<?> files) throws URISyntaxException {
        List<JavaFileObject> written = new ArrayList<>();
        List<JavaFileObject> patched = new ArrayList<>();
        for (Object item : files) {
            Map<?, ?> file = (Map<?, ?>) item;
            String name = (String) file.get("path");
            // Two files may have one name, in two packages.
            var uri = new URI("file", null, "/" + SOURCES.size() + "/" + name, null);
            SOURCES.add((String) file.get("text"));
            written.add(new Unit(uri, name, (String) file.get("text")));
            patched.add(new Unit(uri, name, (String) file.get("patched")));
        }
        Map<String, Object> reply = new HashMap<>(Map.of("version", "Java " + Runtime.version().feature()));
        boolean isCompiled = classes.toFile().list().length > 0 || (isMarking && compile(patched).isEmpty());
        if (!isCompiled) {
            // An error must be shown in the student's own words, so their text has the last say.
            List<Diagnostic<? extends JavaFileObject>> errors = compile(written);
            if (!errors.isEmpty()) {
                reply.put("compiler_error", describe(errors));
                reply.put("lacks_a_library", lacksALibrary(errors));
                return reply;
            }
            reply.put("is_unpatched", isMarking);
        }
        findClasses(classes.toFile(), "");
        return reply;
    }

    /** A source file that is only in memory. */
    private static final class Unit extends SimpleJavaFileObject {
        private final String name;
        private final String text;

        Unit(URI uri, String name, String text) {
            super(uri, JavaFileObject.Kind.SOURCE);
            this.name = name;
            this.text = text;
        }

        @Override
        public String getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public String getName() {
            return name;
        }

        // Files get renamed when they are handed in, so any class may be in any file.
        @Override
        public boolean isNameCompatible(String simpleName, JavaFileObject.Kind kind) {
            return !simpleName.endsWith("-info");
        }
    }

    /** Returns the errors. */
    private static List<Diagnostic<? extends JavaFileObject>> compile(List<JavaFileObject> units) {
        var options = List.of("-d", classes.toString(), "-sourcepath", classes.toString(), "-g", "-nowarn",
                "-cp", CLASS_PATH, "-proc:none", "-Xmaxerrs", "10", "-XDstringConcat=inline");
        var messages = new DiagnosticCollector<JavaFileObject>();
        var crash = new StringWriter();
        var task = ToolProvider.getSystemJavaCompiler().getTask(crash, null, messages, options, null, units);
        boolean hasWorked = task.call();
        List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
        for (var message : messages.getDiagnostics()) {
            if (message.getKind() == Diagnostic.Kind.ERROR) {
                errors.add(message);
            }
        }
        if (!hasWorked && errors.isEmpty()) {
            throw new IllegalStateException("the compiler has failed: " + crash);
        }
        return errors;
    }

    private static String describe(List<Diagnostic<? extends JavaFileObject>> errors) {
        var text = new StringBuilder();
        for (var error : errors) {
            text.append(error).append('\n');
        }
        return text.toString();
    }

    /** Every machine has the packages under java, so a wrong name there is the student's own slip. */
    private static boolean lacksALibrary(List<Diagnostic<? extends JavaFileObject>> errors) {
        var importOfALibrary = Pattern.compile("\\s*import\\s++(static\\s+)?+(?!java\\.)");
        var fullName = Pattern.compile("(org|com|edu|net|javax|javafx)\\.");
        for (var error : errors) {
            if (error.getCode().equals("compiler.err.doesnt.exist") && error.getSource() instanceof Unit) {
                String text = ((Unit) error.getSource()).text;
                int at = (int) error.getPosition();
                int start = Math.max(text.lastIndexOf('\n', at), text.lastIndexOf(';', at)) + 1;
                if (importOfALibrary.matcher(text.substring(start)).lookingAt()
                        || fullName.matcher(text.substring((int) error.getStartPosition())).lookingAt()) {
                    return true;
                }
            }
        }
        return false;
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
    private static Map<String, Object> load(List<?> replaced) throws IOException, ReflectiveOperationException {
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
        FUNCTIONS.clear();
        STAND_INS.replace(replaced);
        if (!replaced.isEmpty()) {
            loader.loadClass("ttthook.TttHook").getField("standIns").set(null, STAND_INS);
        }
        return Map.of();
    }

    private static String id(Executable function) {
        return function.getDeclaringClass().getName() + " " + name(function) + " " + parameters(function);
    }

    private static String name(Executable function) {
        return function instanceof Method ? function.getName() : function.getDeclaringClass().getSimpleName();
    }

    private static List<String> parameters(Executable function) {
        List<String> names = new ArrayList<>();
        for (Class<?> type : function.getParameterTypes()) {
            names.add(type.getSimpleName());
        }
        return names;
    }

    private static List<Executable> functionsOf(Class<?> type) {
        List<Executable> functions = new ArrayList<>(List.of(type.getDeclaredMethods()));
        functions.addAll(List.of(type.getDeclaredConstructors()));
        return functions;
    }

    private static boolean needsAnObject(Executable function) {
        return function instanceof Method && !Modifier.isStatic(function.getModifiers());
    }

    private static boolean canMake(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0) {
                return !Modifier.isAbstract(type.getModifiers());
            }
        }
        return false;
    }

    /**
     * Static methods and constructors come first. Any other method is listed as its class's, and
     * also as a plain function if its class has a constructor without parameters.
     */
    private static Map<String, Object> listFunctions() throws ClassNotFoundException {
        List<Object> ofClasses = new ArrayList<>();
        List<Object> ofObjects = new ArrayList<>();
        for (String name : CLASS_NAMES) {
            Class<?> type = Class.forName(name, false, loader);
            for (Executable function : functionsOf(type)) {
                Map<String, Object> fields = Map.of("id", id(function), "name", name(function),
                        "parameters", parameters(function), "required", function.getParameterCount());
                if (!needsAnObject(function)) {
                    ofClasses.add(fields);
                    continue;
                }
                if (canMake(type)) {
                    ofObjects.add(fields);
                }
                Map<String, Object> asMethod = new HashMap<>(fields);
                asMethod.put("method_of", type.getSimpleName());
                ofObjects.add(asMethod);
            }
        }
        ofClasses.addAll(ofObjects);
        return Map.of("functions", ofClasses);
    }

    private static Executable find(String id) throws ClassNotFoundException {
        if (!FUNCTIONS.containsKey(id)) {
            for (Executable function : functionsOf(Class.forName(id.substring(0, id.indexOf(' ')), true, loader))) {
                function.setAccessible(true);
                FUNCTIONS.put(id(function), function);
            }
        }
        return FUNCTIONS.get(id);
    }

    /** Runs the code that must come before a call of this method. */
    private static Map<String, Object> prepare(String id) throws ReflectiveOperationException {
        KEYBOARD.type(List.of());
        try {
            Executable function = find(id);
            Class<?> type = function.getDeclaringClass();
            owner = null;
            if (needsAnObject(function) && canMake(type)) {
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
            boolean isThere = owner != null || Modifier.isStatic(field.getModifiers());
            if (!isThere || field.get(owner) != null) {
                continue;
            }
            var assignment = Pattern.compile("\\b\\Q" + field.getName() + "\\E\\s*=\\s*new\\b");
            if (!assignment.matcher(String.join("\n", SOURCES)).find()) {
                continue;
            }
            if (field.getType() == Scanner.class) {
                field.set(owner, new Scanner(KEYBOARD));
            } else if (field.getType() == BufferedReader.class) {
                field.set(owner, new BufferedReader(new InputStreamReader(KEYBOARD, StandardCharsets.UTF_8)));
            } else if (field.getType() == Random.class) {
                field.set(owner, new Random());
            }
        }
    }

    private static Map<String, Object> call(String id, List<?> values, List<?> typed)
            throws ReflectiveOperationException {
        KEYBOARD.type(typed);
        STAND_INS.called.clear();
        // Seconds pass between a person's moves, so a seed from the clock is random for them.
        millisecondsAdded += 1000 + (long) (Math.random() * 60_000);
        System.setProperty("ttt.later", Long.toString(millisecondsAdded));
        Map<String, Object> reply = new HashMap<>();
        STAND_INS.nanosecondsWaited = 0;
        long began = System.nanoTime();
        try {
            if (recipe != null) {
                List<?> steps = (List<?>) recipe.get("steps");
                object = follow(steps.subList(0, 1), null).get(0);
                follow(steps.subList(1, steps.size()), object);
                reply.put("object_before", contentsOf(object));
            }
            Executable function = find(id);
            Object[] arguments = argumentsFor(function, values, object);
            reply.put("arguments_after", arguments);
            Object returned = invoke(function, arguments, object);
            reply.put("returned", contentsOf(returned));
            reply.put("type_name", returned == null ? "null" : returned.getClass().getSimpleName());
            reply.put("is_true", Boolean.TRUE.equals(returned) || Integer.valueOf(1).equals(returned));
            reply.put("object_after", contentsOf(object));
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            reply.put("exception", describe(thrown.getCause()));
        } catch (IllegalArgumentException | ClassCastException wrongType) {
            reply.put("exception", List.of("", "its parameters' types do not fit these arguments"));
        }
        reply.put("seconds", (System.nanoTime() - began - STAND_INS.nanosecondsWaited) / 1e9);
        reply.put("lines_read", KEYBOARD.reads);
        reply.put("asked_again", !typed.isEmpty() && KEYBOARD.reads > typed.size());
        reply.put("closed_input", KEYBOARD.isClosed);
        reply.put("stand_ins_called", STAND_INS.called);
        return reply;
    }

    private static Object[] argumentsFor(Executable function, List<?> values, Object made) {
        Object[] arguments = new Object[values.size()];
        for (int index = 0; index < arguments.length; index++) {
            Object value = values.get(index);
            boolean isTheObject = value instanceof Map && ((Map<?, ?>) value).containsKey("object");
            arguments[index] = isTheObject ? made : convert(value, function.getParameterTypes()[index]);
        }
        return arguments;
    }

    private static Object invoke(Executable function, Object[] arguments, Object made)
            throws ReflectiveOperationException {
        if (function instanceof Constructor) {
            return ((Constructor<?>) function).newInstance(arguments);
        }
        boolean isItsMethod = recipe != null && function.getDeclaringClass().isInstance(made);
        return ((Method) function).invoke(isItsMethod ? made : owner, arguments);
    }

    /** What the steps print is not what the method that is being tested prints. */
    private static List<Object> follow(List<?> steps, Object made) throws ReflectiveOperationException {
        PrintStream output = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        try {
            List<Object> results = new ArrayList<>();
            for (Object step : steps) {
                Executable function = find((String) ((List<?>) step).get(0));
                results.add(invoke(function, argumentsFor(function, (List<?>) ((List<?>) step).get(1), made), made));
            }
            return results;
        } finally {
            System.setOut(output);
        }
    }

    /** An object of the recipe's class is told by what its reads return. */
    private static Object contentsOf(Object value) throws ReflectiveOperationException {
        if (recipe == null || object == null || !object.getClass().isInstance(value)) {
            return value;
        }
        List<?> reads = (List<?>) recipe.get("reads");
        return reads.isEmpty() ? recipe.get("contents") : follow(reads, value);
    }

    /** Makes a value of this type from JSON. A null item leaves what a new array has. */
    private static Object convert(Object value, Class<?> type) {
        if (type == Scanner.class) {
            return new Scanner(KEYBOARD);
        }
        if (value instanceof Number) {
            return convertNumber((Number) value, type);
        }
        if (value instanceof Map) {
            return convert(((Map<?, ?>) value).values().iterator().next(), type);
        }
        if (value instanceof List && type.isArray()) {
            List<?> items = (List<?>) value;
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int index = 0; index < items.size(); index++) {
                if (items.get(index) != null) {
                    Array.set(array, index, convert(items.get(index), type.getComponentType()));
                }
            }
            return array;
        }
        if (value instanceof List) {
            List<Object> items = new ArrayList<>();
            for (Object item : (List<?>) value) {
                items.add(convert(item, item instanceof Map ? int[].class : Object.class));
            }
            return items;
        }
        if (value instanceof String && (type == char.class || type == Character.class)) {
            return ((String) value).isEmpty() ? null : (Object) ((String) value).charAt(0);
        }
        for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equals(value)) {
                return constant;
            }
        }
        return value;
    }

    private static Object convertNumber(Number number, Class<?> type) {
        switch (type.getSimpleName()) {
            case "byte":
                return number.byteValue();
            case "short":
                return number.shortValue();
            case "Long":
                return number.longValue();
            case "float":
            case "Float":
                return number.floatValue();
            case "Double":
                return number.doubleValue();
            default:
                return number;
        }
    }

    /** Asks ttt what a faulty method should have done, once for each different call. */
    private static final class StandIns implements BiFunction<String, Object[], Object[]> {
        final Set<String> called = new TreeSet<>();
        /** The time that ttt takes to answer is not the student's. */
        long nanosecondsWaited;
        private final Map<String, Class<?>> returnTypes = new HashMap<>();
        private final Map<String, Object> answers = new HashMap<>();

        void replace(List<?> hooks) throws ClassNotFoundException {
            List<Object> names = new ArrayList<>();
            for (Object hook : hooks) {
                names.add(((Map<?, ?>) hook).get("name"));
            }
            returnTypes.clear();
            answers.clear();
            for (String className : names.isEmpty() ? List.<String>of() : CLASS_NAMES) {
                for (Method method : Class.forName(className, false, loader).getDeclaredMethods()) {
                    if (names.contains(method.getName())) {
                        returnTypes.putIfAbsent(method.getName(), method.getReturnType());
                    }
                }
            }
        }

        @Override
        public Object[] apply(String name, Object[] arguments) {
            // Only one thread may use the pipes.
            if (!returnTypes.containsKey(name) || !Thread.currentThread().getName().equals("main")) {
                return null;
            }
            try {
                Map<?, ?> answer = ask(name, arguments);
                if (answer == null) {
                    return null;
                }
                Class<?> type = returnTypes.get(name);
                Object returned = convert(answer.get("returns"), type);
                if (type != void.class) {
                    // This fails unless the method can return it.
                    Array.set(Array.newInstance(type, 1), 0, returned);
                }
                List<?> change = (List<?>) answer.get("changes");
                if (change != null) {
                    copyInto(arguments[(Integer) change.get(0)], (List<?>) change.get(1));
                }
                called.add(name);
                return new Object[] {returned};
            } catch (IOException | ReflectiveOperationException | RuntimeException noAnswer) {
                return null;
            }
        }

        private Map<?, ?> ask(String name, Object[] arguments) throws IOException, ReflectiveOperationException {
            List<Object> values = new ArrayList<>();
            for (Object argument : arguments) {
                values.add(contentsOf(argument));
            }
            var key = new StringBuilder(name);
            Json.write(values, key);
            if (!answers.containsKey(key.toString())) {
                long began = System.nanoTime();
                reply(Map.of("question", "stand_in", "name", name, "arguments", values));
                answers.put(key.toString(), ((Map<?, ?>) new Json(requests.readLine()).read()).get("answer"));
                nanosecondsWaited += System.nanoTime() - began;
            }
            return (Map<?, ?>) answers.get(key.toString());
        }

        private static void copyInto(Object array, List<?> contents) {
            for (int index = 0; index < contents.size(); index++) {
                Object item = contents.get(index);
                if (item instanceof List) {
                    copyInto(Array.get(array, index), (List<?>) item);
                } else {
                    Array.set(array, index, convert(item, array.getClass().getComponentType()));
                }
            }
        }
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

    /** Java has no JSON of its own. This reads what ttt sends, which has no spaces between its items. */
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
            if (first == '{') {
                Map<Object, Object> fields = new HashMap<>();
                while (text.charAt(at) != '}') {
                    Object name = read();
                    at++;
                    fields.put(name, read());
                    at += text.charAt(at) == ',' ? 1 : 0;
                }
                at++;
                return fields;
            }
            if (first == '"') {
                var letters = new StringBuilder();
                for (char letter; (letter = text.charAt(at++)) != '"'; ) {
                    letters.append(letter == '\\' ? readEscape() : letter);
                }
                return letters.toString();
            }
            while (",]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String word = text.substring(start, at);
            if (Character.isLetter(first)) {
                return word.equals("null") ? null : Boolean.valueOf(word);
            }
            double number = Double.parseDouble(word);
            boolean isInt = number == (int) number && word.indexOf('.') < 0;
            return isInt ? (Object) (int) number : (Object) number;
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
            } else if (value instanceof String || value instanceof Character || value instanceof Enum) {
                out.append('"');
                String text = value instanceof Enum ? ((Enum<?>) value).name() : value.toString();
                for (char letter : text.toCharArray()) {
                    if (letter < ' ' || letter == '"' || letter == '\\') {
                        out.append("\\u").append(Integer.toHexString(0x10000 + letter).substring(1));
                    } else {
                        out.append(letter);
                    }
                }
                out.append('"');
            } else if (value instanceof Float && Float.isFinite((Float) value)) {
                // It has fewer digits than a double, so ttt must compare fewer.
                out.append("{\"float\":").append(value).append('}');
            } else if (value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
                out.append(value);
            } else {
                out.append(value instanceof Boolean ? value : null);
            }
        }
    }
}
