package mutility.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Calls the tests of a Jupiter class that uses nothing but {@code @Test}, {@link DirectArguments}, and set-up and
 * tear-down for each test. For such a class the engine does no more than that, and takes a hundred times as long.
 */
final class PlainJupiter {
    private static final String API = "org.junit.jupiter.api.";
    private static final String TEST = API + "Test";
    private static final String BEFORE = API + "BeforeEach";
    private static final String AFTER = API + "AfterEach";
    private static final List<String> WITHOUT_EFFECT = Arrays.asList(
            API + "DisplayName", API + "Tag", API + "Tags", "java.lang.Deprecated", "java.lang.SafeVarargs");
    private static final List<String> SKIPS =
            Arrays.asList("org.opentest4j.TestAbortedException", "org.junit.internal.AssumptionViolatedException");

    private final Map<String, Method> tests = new HashMap<>();
    private final Map<String, DirectArguments> parameterized = new HashMap<>();
    private final List<Method> before = new ArrayList<>();
    private final List<Method> after = new ArrayList<>();
    private Constructor<?> constructor;

    private PlainJupiter() {}

    /** The class's plain tests, or null if the class itself is not plain. */
    static PlainJupiter of(Class<?> type) {
        try {
            PlainJupiter plain = new PlainJupiter();
            return plain.read(type) ? plain : null;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException unreadable) {
            return null;
        }
    }

    /** Whether the project configures Jupiter, which may give it extensions, time limits or another life cycle. */
    static boolean isConfigured() {
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("junit.jupiter.")) {
                return true;
            }
        }
        return Thread.currentThread().getContextClassLoader().getResource("junit-platform.properties") != null;
    }

    private boolean read(Class<?> type) throws ReflectiveOperationException {
        Constructor<?>[] constructors = type.getDeclaredConstructors();
        if (constructors.length != 1 || constructors[0].getParameterCount() > 0 || !marks(constructors[0]).isEmpty()) {
            return false;
        }
        constructor = constructors[0];
        constructor.setAccessible(true);
        Set<String> names = new HashSet<>();
        for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
            boolean bare = marks(owner).isEmpty() && marks(owner.getDeclaredFields()).isEmpty();
            if (!bare || !areBare(owner.getInterfaces()) || !readMethods(type, owner, names)) {
                return false;
            }
        }
        return true;
    }

    private boolean readMethods(Class<?> type, Class<?> owner, Set<String> names) throws ReflectiveOperationException {
        Set<String> roles = new HashSet<>();
        for (Method method : owner.getDeclaredMethods()) {
            if (method.isSynthetic()) {
                continue;
            }
            List<String> marks = marks(method);
            // A static method overrides no test. One that has a test's name is its source of arguments.
            if (marks.isEmpty() && Modifier.isStatic(method.getModifiers())) {
                continue;
            }
            boolean hasNamesake = !names.add(method.getName());
            String name = TestNames.of(type.getName(), method.getName());
            boolean simple = marks.size() == 1 && isSimple(method);
            if (marks.contains(BEFORE) || marks.contains(AFTER)) {
                if (simple && isOverridden(method, type)) {
                    continue;
                }
                // Jupiter has rules of its own for hiding, and for the order within one class.
                if (!simple || hasNamesake || !roles.add(marks.get(0))) {
                    return false;
                }
                method.setAccessible(true);
                (marks.contains(BEFORE) ? before : after).add(marks.contains(BEFORE) ? 0 : after.size(), method);
            } else if (!marks.isEmpty() && !areOfTests(marks, method)) {
                return false;
            } else if (hasNamesake) {
                // An override or an overload: the name may stand for no test, or for several.
                tests.remove(name);
            } else if (simple && marks.contains(TEST)) {
                method.setAccessible(true);
                tests.put(name, method);
            } else if (isCallable(method)) {
                DirectArguments arguments = DirectArguments.of(type, method, marks);
                if (arguments != null) {
                    method.setAccessible(true);
                    tests.put(name, method);
                    parameterized.put(name, arguments);
                }
            }
        }
        return true;
    }

    /** Annotations on other methods than tests, such as {@code @BeforeAll}, affect the whole class. */
    private static boolean areOfTests(List<String> marks, Method method) {
        return !Modifier.isStatic(method.getModifiers()) && marks.stream().anyMatch(mark -> mark.startsWith(API + "Test")
                || mark.equals(API + "RepeatedTest") || mark.equals("org.junit.jupiter.params.ParameterizedTest"));
    }

    private static boolean isOverridden(Method method, Class<?> type) {
        Class<?> declarer = method.getDeclaringClass();
        boolean open = (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
        for (Class<?> owner = type; owner != declarer; owner = owner.getSuperclass()) {
            for (Method other : owner.getDeclaredMethods()) {
                // javac bridges the public methods that a public class inherits from a hidden one.
                if (other.getName().equals(method.getName()) && other.getParameterCount() == 0 && !other.isBridge()) {
                    return open || owner.getPackage() == declarer.getPackage();
                }
            }
        }
        return false;
    }

    private static boolean isSimple(Method method) {
        return method.getParameterCount() == 0 && isCallable(method);
    }

    private static boolean isCallable(Method method) {
        return method.getReturnType() == void.class
                && (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE | Modifier.ABSTRACT)) == 0;
    }

    private static boolean areBare(Class<?>[] interfaces) {
        for (Class<?> type : interfaces) {
            boolean bare = marks(type).isEmpty() && marks(type.getDeclaredFields()).isEmpty()
                    && marks(type.getDeclaredMethods()).isEmpty() && areBare(type.getInterfaces());
            if (!bare && type.getClassLoader() != null) {
                return false;
            }
        }
        return true;
    }

    /** The names of the annotations that may have an effect. */
    private static List<String> marks(AnnotatedElement... elements) {
        List<String> names = new ArrayList<>();
        for (AnnotatedElement element : elements) {
            for (Annotation annotation : element.getDeclaredAnnotations()) {
                names.add(annotation.annotationType().getName());
            }
        }
        names.removeAll(WITHOUT_EFFECT);
        return names;
    }

    /** Runs those of the named tests that are plain. */
    void run(ClassRun run) {
        for (String name : run.only()) {
            Method test = tests.get(name);
            if (test != null && !run.satisfied()) {
                run.testStarted(name);
                DirectArguments arguments = parameterized.get(name);
                if (arguments == null) {
                    invoke(test, run);
                } else if (!invokeAll(test, arguments, run)) {
                    run.putOff(name);
                }
                run.testEnded();
            }
        }
    }

    /** False if the engine has to run the test, also to say what a failure to provide arguments means. */
    private boolean invokeAll(Method test, DirectArguments source, ClassRun run) {
        List<AutoCloseable> toClose = new ArrayList<>();
        try {
            Iterator<?> elements = source.open(toClose);
            boolean any = false;
            while (!run.satisfied() && elements.hasNext()) {
                Object[] arguments = source.unpack(elements.next());
                if (arguments == null) {
                    // With this mutant or any other, trying would only run the first invocations twice.
                    tests.values().remove(test);
                    return false;
                }
                run.rowStarted();
                invoke(test, run, arguments);
                run.rowEnded();
                any = true;
            }
            for (AutoCloseable stream : toClose) {
                stream.close();
            }
            return any;
        } catch (Exception | Error unusual) {
            return false;
        }
    }

    private void invoke(Method test, ClassRun run, Object... arguments) {
        Throwable problem = outcome(test, arguments);
        if (problem != null && !isSkip(problem)) {
            run.failed(problem);
        }
        Thread.interrupted();
    }

    /** The first failure; or else a failed assumption, or null. */
    private Throwable outcome(Method test, Object[] arguments) {
        Object instance;
        try {
            instance = constructor.newInstance();
        } catch (InvocationTargetException thrown) {
            return thrown.getCause();
        } catch (ReflectiveOperationException | LinkageError failedInitializer) {
            return failedInitializer;
        }
        Throwable problem = null;
        for (int i = 0; i <= before.size() && problem == null; i++) {
            problem = i < before.size() ? call(before.get(i), instance) : call(test, instance, arguments);
        }
        for (Method method : after) {
            Throwable later = call(method, instance);
            problem = problem == null || later != null && isSkip(problem) ? later : problem;
        }
        return problem;
    }

    private static Throwable call(Method method, Object instance, Object... arguments) {
        try {
            method.invoke(instance, arguments);
            return null;
        } catch (InvocationTargetException thrown) {
            return thrown.getCause();
        } catch (IllegalAccessException impossible) {
            return impossible;
        }
    }

    private static boolean isSkip(Throwable problem) {
        Class<?> type = problem.getClass();
        while (type != null && !SKIPS.contains(type.getName())) {
            type = type.getSuperclass();
        }
        return type != null;
    }
}
