package mutility.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** How far the tests of a class say that they depend on each other. Annotations are known by name. */
final class Coupling {
    enum Kind {
        NONE,
        /** They share objects, so what one computes may be what another checks. */
        SHARED_FIXTURE,
        /** They declare an order, and so may build on each other. Or code decides which of them run. */
        ORDERED;

        Kind max(Kind other) {
            return compareTo(other) < 0 ? other : this;
        }
    }

    private static final List<String> ORDERS =
            Arrays.asList("TestMethodOrder", "FixMethodOrder", "EnabledIf", "DisabledIf");
    private static final List<String> FIXTURES =
            Arrays.asList("BeforeAll", "BeforeClass", "ClassRule", "TestInstance", "Parameters", "ParameterizedClass");

    private static final List<String> PLUG_INS =
            Arrays.asList("ExtendWith", "Extensions", "RegisterExtension", "RunWith", "Rule", "ClassRule", "Listeners");
    /** The annotations and names of the methods that Spring calls on a new instance of a test class. */
    private static final List<String> CALLBACKS = Arrays.asList(
            "Autowired", "Inject", "Resource", "PostConstruct", "setApplicationContext", "afterPropertiesSet");
    /** Libraries that keep none of the project's objects once a test class has run. */
    private static final Pattern FORGETFUL =
            Pattern.compile("(org\\.(junit|mockito|testng|apiguardian|jspecify)|junitparams|kotlin)\\.");

    private Coupling() {}

    /** The most that the class, its superclasses and the classes nested in them declare. */
    static Kind of(Class<?> testClass) {
        Kind most = Kind.NONE;
        for (AnnotatedElement element : elements(testClass)) {
            for (Annotation annotation : element.getAnnotations()) {
                String name = annotation.annotationType().getSimpleName();
                boolean shares = FIXTURES.contains(name) || name.equals("RunWith") && checksStubs(annotation, element);
                boolean isOrdered = ORDERS.contains(name) || isOwnCondition(annotation, element, testClass);
                most = most.max(isOrdered ? Kind.ORDERED : shares ? Kind.SHARED_FIXTURE : Kind.NONE);
                most = most.max(TestNgCoupling.of(annotation));
            }
        }
        return most;
    }

    /** Whether it brings in, or stands for an annotation that brings in, one of the project's execution conditions. */
    private static boolean isOwnCondition(Annotation annotation, AnnotatedElement element, Class<?> testClass) {
        List<Class<?>> named = plugIns(annotation, element);
        for (Annotation meta : annotation.annotationType().getAnnotations()) {
            named.addAll(plugIns(meta, annotation.annotationType()));
        }
        return named.stream().filter(type -> type.getClassLoader() == testClass.getClassLoader())
                .flatMap(type -> Arrays.stream(type.getInterfaces()))
                .anyMatch(type -> type.getSimpleName().equals("ExecutionCondition"));
    }

    /** Mockito's runner fails a class whose tests leave a stub unused, but only if all of them ran. */
    private static boolean checksStubs(Annotation runWith, AnnotatedElement element) {
        return plugIns(runWith, element).stream().map(Class::getName)
                .anyMatch(runner -> runner.startsWith("org.mockito.") && !runner.endsWith("$Silent"));
    }

    /** The classes of libraries, such as Spring, that run the tests and may keep the project's objects from run to run. */
    static Set<String> managers(Class<?> testClass) {
        Set<String> managers = new HashSet<>();
        List<AnnotatedElement> pending = elements(testClass);
        Set<AnnotatedElement> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            AnnotatedElement element = pending.remove(pending.size() - 1);
            for (Annotation annotation : seen.add(element) ? element.getAnnotations() : new Annotation[0]) {
                Class<?> type = annotation.annotationType();
                for (Class<?> named : plugIns(annotation, element)) {
                    if (named.getClassLoader() != testClass.getClassLoader() && !isForgetful(named)) {
                        managers.add(named.getName());
                    }
                }
                // The project's own annotations may stand for a library's.
                if (type.getClassLoader() == testClass.getClassLoader()) {
                    pending.add(type);
                }
            }
        }
        return managers;
    }

    /** Whether the class gets beans through a constructor or a method, which may work on them before any test starts. */
    static boolean isInjectedThroughCode(Class<?> testClass) {
        for (AnnotatedElement element : elements(testClass)) {
            if (element instanceof Class) {
                Class<?> type = (Class<?>) element;
                int implied = type.isMemberClass() && !Modifier.isStatic(type.getModifiers()) ? 1 : 0;
                boolean isTest = implied == 1 || type.isAssignableFrom(testClass);
                if (isTest && Arrays.stream(type.getDeclaredConstructors()).anyMatch(it -> it.getParameterCount() > implied)) {
                    return true;
                }
            } else if (element instanceof Method && (CALLBACKS.contains(((Method) element).getName())
                    || Arrays.stream(element.getAnnotations())
                            .anyMatch(it -> CALLBACKS.contains(it.annotationType().getSimpleName())))) {
                return true;
            }
        }
        return false;
    }

    /** The annotation's own type, and the classes that it brings into a test run. */
    private static List<Class<?>> plugIns(Annotation annotation, AnnotatedElement element) {
        List<Class<?>> classes = new ArrayList<>();
        classes.add(annotation.annotationType());
        // Other libraries and projects have annotations of the same names.
        if (!PLUG_INS.contains(annotation.annotationType().getSimpleName()) || !isForgetful(annotation.annotationType())) {
            return classes;
        }
        try {
            Object value = annotation.annotationType().getMethod("value").invoke(annotation);
            for (Object each : value instanceof Object[] ? (Object[]) value : new Object[] {value}) {
                classes.addAll(each instanceof Annotation
                        ? plugIns((Annotation) each, element)
                        : Collections.singleton((Class<?>) each));
            }
        } catch (ReflectiveOperationException noValue) {
            classes.add(element instanceof Field ? ((Field) element).getType() : ((Method) element).getReturnType());
        }
        return classes;
    }

    private static boolean isForgetful(Class<?> type) {
        return type.getClassLoader() == null || FORGETFUL.matcher(type.getName()).lookingAt();
    }

    /** The class, its superclasses and interfaces, the classes nested in them, and all their members. */
    private static List<AnnotatedElement> elements(Class<?> testClass) {
        List<AnnotatedElement> elements = new ArrayList<>();
        List<Class<?>> pending = new ArrayList<>();
        Set<Class<?>> seen = new HashSet<>();
        pending.add(testClass);
        while (!pending.isEmpty()) {
            Class<?> type = pending.remove(pending.size() - 1);
            if (type == null || type.getClassLoader() == null || !seen.add(type)) {
                continue;
            }
            elements.add(type);
            pending.add(type.getSuperclass());
            Collections.addAll(pending, type.getInterfaces());
            try {
                Collections.addAll(elements, type.getDeclaredMethods());
                Collections.addAll(elements, type.getDeclaredFields());
                Collections.addAll(pending, type.getDeclaredClasses());
            } catch (LinkageError missingDependency) {
                // If it matters, the test framework reports it.
                continue;
            }
        }
        return elements;
    }
}
