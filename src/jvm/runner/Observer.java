package mutility.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What generated tests call, to get their inputs and to report all that a test could assert on. */
public final class Observer {
    private static final int MOST_OBSERVATIONS = 1500;
    private static final int MOST_PER_VALUE = 100;
    private static final int DEEPEST = 2;
    /** How many elements are looked at: of those that are objects, and of all. */
    private static final int FIRST_OBJECTS = 4;
    private static final int FIRST_ELEMENTS = 20;
    private static final int LONGEST_TEXT = 160;
    private static final Pattern GETTER = Pattern.compile("(get|is|has|to|as)\\p{Lu}.*|size|length|count|[a-z]+Value|[a-z]+[^e]ed|keySet|values");
    /** Classes whose text is their value. */
    private static final Pattern VALUE_TYPES = Pattern.compile("java\\.(math|time|util\\.concurrent\\.atomic)\\..*"
            + "|java\\.(lang\\.StringB.*|io\\.(String|CharArray)Writer|io\\.ByteArrayOutputStream|net\\.URI|util\\.(Locale|UUID|regex\\.Pattern))");
    /** Code seldom means to throw these, so no test should pin them. */
    private static final Pattern ACCIDENT = Pattern.compile(
            "java\\.lang\\.(NullPointer|ClassCast|NegativeArraySize|(Array|String)IndexOutOfBounds)Exception");

    /** The field {@code variation} of a request, or null if nothing is observed. */
    private static Message variation;
    private static List<Message> seen;
    /** The objects in the test's variables, by name. */
    private static Map<String, Object> variables;
    private static boolean hasMocks;
    private static int room;
    private static int step;
    private static int stepStart;
    private static int runs;
    private static String subject;

    private Observer() {}

    static synchronized void configure(Message next) {
        variation = next;
        seen = new ArrayList<>();
        variables = new TreeMap<>();
        step = -1;
        Later.ahead = next == null ? 0 : next.number("minutes_ahead") * 60_000;
        hasMocks = next != null && MockCalls.arePossible();
    }

    /** Adds to a segment what has been observed since the last call. */
    static synchronized void drain(Message segment) {
        if (variation != null) {
            segment.put("observed", seen).put("compared", Comparison.drain());
            configure(variation);
        }
    }

    /** Starts the step with this number, and says whether it is to run, or to run once more. */
    public static boolean begin(int number) {
        runs = step == number ? runs + 1 : 1;
        step = number;
        int wanted = variation.list("repeated", Long.class).contains((long) number) ? 2 : 1;
        if (runs == 2 && wanted == 2) {
            seen.subList(stepStart, seen.size()).clear();
        }
        stepStart = seen.size();
        return runs <= wanted && !variation.list("skipped", Long.class).contains((long) number);
    }

    /** Reports that the step has ended normally. */
    public static void done() {
        subject = "";
        room = 1;
        note("", "completes", "");
    }

    public static void threw(Throwable problem) {
        subject = "";
        room = MOST_PER_VALUE;
        noteThrown("", problem);
    }

    /** Reports a variable's value, or with no name the step's. */
    public static void see(String name, Object value) {
        subject = name;
        room = MOST_PER_VALUE;
        Map<String, Integer> calls = hasMocks && kind(value) == null ? MockCalls.of(value) : null;
        if (!name.isEmpty() && kind(value) == null) {
            variables.put(name, value);
        }
        if (calls != null && !name.isEmpty()) {
            calls.forEach((call, count) -> note(call, "calls", count.toString()));
        } else {
            look("", value, DEEPEST);
        }
    }

    // Each input of a generated test goes through one of these.

    public static int input(int number, int usual) {
        return has(number) ? Integer.parseInt(text(number)) : usual;
    }

    public static long input(int number, long usual) {
        return has(number) ? Long.parseLong(text(number)) : usual;
    }

    public static double input(int number, double usual) {
        return has(number) ? Double.parseDouble(text(number)) : usual;
    }

    public static boolean input(int number, boolean usual) {
        return has(number) ? Boolean.parseBoolean(text(number)) : usual;
    }

    public static char input(int number, char usual) {
        return has(number) ? text(number).charAt(0) : usual;
    }

    public static String input(int number, String usual) {
        return has(number) ? text(number) : usual;
    }

    /** An object can become null, and a constant of an enum another one. */
    @SuppressWarnings("unchecked")
    public static <T> T object(int number, T usual) {
        if (!has(number) || text(number) == null) {
            return has(number) ? null : usual;
        }
        Object[] all = usual instanceof Enum ? ((Enum<?>) usual).getDeclaringClass().getEnumConstants() : new Object[0];
        return (T) Arrays.stream(all).filter(it -> ((Enum<?>) it).name().equals(text(number))).findAny().orElse(usual);
    }

    private static boolean has(int number) {
        return variation.message("inputs").names().contains(Integer.toString(number));
    }

    private static String text(int number) {
        return variation.message("inputs").text(Integer.toString(number));
    }

    /** Null unless the value can be written as a literal. */
    static String kind(Object value) {
        if (value == null || value instanceof Enum) {
            return value == null ? "null" : "constant";
        }
        boolean isPlain = value instanceof String || value instanceof Boolean || value instanceof Character
                || value instanceof Number && value.getClass().getName().startsWith("java.lang.");
        return isPlain ? value.getClass().getSimpleName().toLowerCase(java.util.Locale.ROOT) : null;
    }

    private static void look(String path, Object value, int depth) {
        String kind = kind(value);
        if (value instanceof Enum) {
            note(path, kind, written(value));
        } else if (kind != null) {
            boolean isLong = String.valueOf(value).length() > LONGEST_TEXT;
            note(path, isLong ? "object" : kind, isLong ? "" : String.valueOf(value));
            if (isLong) {
                lookAtLines(path, value.toString());
            }
        } else {
            Optional<String> holder = variables.keySet().stream()
                    .filter(name -> variables.get(name) == value && !name.equals(subject) && !hasEquals(value))
                    .findFirst();
            note(path, holder.isPresent() ? "same" : "object", holder.orElse(""));
            try {
                // Asking a mock would add to its calls.
                if (!hasMocks || MockCalls.of(value) == null) {
                    lookInto(path, value, depth);
                }
            } catch (RuntimeException problem) {
                return;
            }
        }
    }

    /** Which of two equal values a method returns is an accident, as when it has a shortcut for adding zero. */
    private static boolean hasEquals(Object value) {
        return Arrays.stream(value.getClass().getMethods()).anyMatch(method -> method.getName().equals("equals")
                && method.getDeclaringClass() != Object.class);
    }

    /** A text that is too long to assert as a whole may hold the right lines, and has a length. */
    private static void lookAtLines(String path, String text) {
        Arrays.stream(text.split("\\R")).map(String::trim).filter(line -> line.matches("[ -~]{4," + LONGEST_TEXT + "}"))
                .distinct().limit(FIRST_ELEMENTS)
                .forEach(line -> note(path + ".contains(\"" + line.replaceAll("[\"\\\\]", "\\\\$0") + "\")", "boolean", "true"));
        note(path + ".length()", "integer", Integer.toString(text.length()));
    }

    private static void lookInto(String path, Object value, int depth) {
        Class<?> type = value.getClass();
        if (VALUE_TYPES.matcher(type.getName()).matches()) {
            look(path + ".toString()", value.toString(), 0);
        } else if (value instanceof Optional) {
            look(path + ".orElse(null)", ((Optional<?>) value).orElse(null), depth);
        } else if (value instanceof Date) {
            look(path + ".getTime()", ((Date) value).getTime(), 0);
        } else if (WebResults.isOne(value)) {
            WebResults.parts(value).forEach((part, own) -> look(path + part, own, 0));
        } else if (value instanceof Class) {
            look(path + ".getSimpleName()", ((Class<?>) value).getSimpleName(), 0);
        } else if (value instanceof Throwable) {
            look(path + ".getMessage()", ((Throwable) value).getMessage(), 0);
            lookAtGetters(path, value, depth);
        } else if (type.isArray()) {
            look(path + ".length", Array.getLength(value), 0);
            for (int i = 0; i < Math.min(Array.getLength(value), FIRST_ELEMENTS) && depth > 0; i++) {
                look(path + "[" + i + "]", Array.get(value, i), i < FIRST_OBJECTS ? depth - 1 : 0);
            }
        } else if (value instanceof Collection || value instanceof Map) {
            int size = value instanceof Map ? ((Map<?, ?>) value).size() : ((Collection<?>) value).size();
            look(path + ".size()", size, 0);
            // Only a list has an order to rely on.
            for (int i = 0; i < Math.min(size, FIRST_ELEMENTS) && value instanceof List && depth > 0; i++) {
                look(path + ".get(" + i + ")", ((List<?>) value).get(i), i < FIRST_OBJECTS ? depth - 1 : 0);
            }
            if (depth > 0 && (value instanceof Map || value instanceof Set)) {
                lookAtKeys(path, value, depth);
            }
        } else {
            lookAtGetters(path, value, depth);
        }
    }

    private static void lookAtKeys(String path, Object value, int depth) {
        Set<?> keys = value instanceof Map ? ((Map<?, ?>) value).keySet() : (Set<?>) value;
        Map<String, Object> written = new TreeMap<>();
        for (Object key : keys) {
            if (key instanceof Integer || key instanceof String && ((String) key).matches("[\\w .:/-]{0,40}")) {
                written.put(key instanceof String ? "\"" + key + '"' : key.toString(), key);
            }
        }
        written.entrySet().stream().limit(FIRST_ELEMENTS).forEach(key -> {
            if (value instanceof Map) {
                look(path + ".get(" + key.getKey() + ")", ((Map<?, ?>) value).get(key.getValue()), depth - 1);
            } else {
                look(path + ".contains(" + key.getKey() + ")", true, 0);
            }
        });
    }

    private static void lookAtGetters(String path, Object value, int depth) {
        Class<?> type = value.getClass();
        if (depth > 0 && type.getClassLoader() instanceof ProjectLoader && !type.getName().contains("$$")) {
            Arrays.stream(getters(type)).forEach(getter -> call(path, value, getter, depth));
            Arrays.stream(type.getFields()).filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .sorted(Comparator.comparing(Field::getName)).forEach(field -> read(path, value, field, depth));
        }
    }

    private static Method[] getters(Class<?> type) {
        return Arrays.stream(type.getMethods()).filter(Observer::isGetter).sorted(Comparator.comparing(Method::getName))
                .toArray(Method[]::new);
    }

    private static boolean isGetter(Method method) {
        Class<?> owner = method.getDeclaringClass();
        boolean fits = method.getParameterCount() == 0 && method.getReturnType() != void.class && !method.isBridge()
                && !Modifier.isStatic(method.getModifiers()) && !method.isAnnotationPresent(Deprecated.class);
        return fits && owner.getClassLoader() instanceof ProjectLoader && !method.getName().startsWith("getAnd")
                && (GETTER.matcher(method.getName()).matches()
                        || Arrays.stream(owner.getDeclaredFields()).anyMatch(it -> it.getName().equals(method.getName())));
    }

    private static void call(String path, Object owner, Method getter, int depth) {
        String longer = path + "." + getter.getName() + "()";
        try {
            if (room > 0) {
                getter.setAccessible(true);
                look(longer, getter.invoke(owner), depth - 1);
            }
        } catch (InvocationTargetException thrown) {
            noteThrown(longer, thrown.getCause());
        } catch (IllegalAccessException closed) {
            return;
        }
    }

    private static void read(String path, Object owner, Field field, int depth) {
        try {
            field.setAccessible(true);
            look(path + "." + field.getName(), field.get(owner), depth - 1);
        } catch (IllegalAccessException closed) {
            return;
        }
    }

    private static void noteThrown(String path, Throwable problem) {
        StackTraceElement[] calls = problem.getStackTrace();
        // The JVM's own messages for null start alike.
        boolean isThrown = problem instanceof NullPointerException && problem.getMessage() != null
                && !problem.getMessage().startsWith("Cannot ");
        boolean isAccident = ACCIDENT.matcher(problem.getClass().getName()).matches() && !isThrown
                && (calls.length == 0 || !calls[0].getMethodName().equals("requireNonNull"));
        boolean isOwn = problem instanceof Exception && problem.getClass().getCanonicalName() != null && !isAccident;
        String name = String.valueOf(problem.getClass().getCanonicalName());
        note(path, isOwn ? "throws" : "breaks", name);
        String message = isOwn ? problem.getMessage() : null;
        // The JDK's own messages differ between its releases.
        boolean isFromProject = calls.length > 0 && (!calls[0].getClassName().matches("(java|sun|jdk)\\..*")
                || calls[0].getMethodName().equals("requireNonNull"));
        if (message != null && isFromProject) {
            noteDetail(path, name, "getMessage", message);
        }
        for (Method getter : isOwn ? getters(problem.getClass()) : new Method[0]) {
            try {
                getter.setAccessible(true);
                if (!getter.getName().matches("toString|get(Localized)?Message")) {
                    noteDetail(path, name, getter.getName(), getter.invoke(problem));
                }
            } catch (ReflectiveOperationException unreadable) {
                continue;
            }
        }
    }

    /** Notes what a getter of an exception gives, if that can be written as a literal. */
    private static void noteDetail(String path, String exception, String getter, Object value) {
        if (kind(value) != null && written(value).length() <= LONGEST_TEXT) {
            note(place(path, exception, getter), kind(value), written(value));
        }
    }

    private static String written(Object value) {
        if (value instanceof Enum) {
            return ((Enum<?>) value).getDeclaringClass().getCanonicalName() + "." + ((Enum<?>) value).name();
        }
        return String.valueOf(value);
    }

    private static Message place(String path, String exception, String getter) {
        return new Message().put("step", step).put("subject", subject).put("path", path).put("exception", exception)
                .put("getter", getter);
    }

    private static void note(String path, String kind, String text) {
        note(place(path, "", ""), kind, text);
    }

    private static synchronized void note(Message place, String kind, String text) {
        if (room-- > 0 && seen.size() < MOST_OBSERVATIONS) {
            seen.add(new Message().put("place", place).put("value", new Message().put("kind", kind).put("text", text)));
        }
    }
}
