package mutility.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How far the tests of a class say that they depend on each other. Annotations are known by name. */
final class Coupling {
    static final int NONE = 0;
    /** They share objects, so what one computes may be what another checks. */
    static final int SHARED_FIXTURE = 1;
    /** They declare an order, and so may build on each other. */
    static final int ORDERED = 2;

    private static final List<String> ORDERS = Arrays.asList("TestMethodOrder", "FixMethodOrder");
    private static final List<String> FIXTURES =
            Arrays.asList("BeforeAll", "BeforeClass", "ClassRule", "TestInstance", "Parameters", "ParameterizedClass");

    private Coupling() {}

    /** The most that the class, its superclasses and the classes nested in them declare. */
    static int of(Class<?> testClass) {
        int most = NONE;
        List<Class<?>> pending = new ArrayList<>();
        Set<Class<?>> seen = new HashSet<>();
        pending.add(testClass);
        while (!pending.isEmpty()) {
            Class<?> type = pending.remove(pending.size() - 1);
            if (type == null || type.getClassLoader() == null || !seen.add(type)) {
                continue;
            }
            pending.add(type.getSuperclass());
            try {
                most = Math.max(most, Math.max(declaredOn(type), declaredOn(type.getDeclaredMethods())));
                most = Math.max(most, declaredOn(type.getDeclaredFields()));
                pending.addAll(Arrays.asList(type.getDeclaredClasses()));
            } catch (LinkageError missingDependency) {
                // If it matters, the test framework reports it.
                continue;
            }
        }
        return most;
    }

    private static int declaredOn(AnnotatedElement... elements) {
        int most = NONE;
        for (AnnotatedElement element : elements) {
            for (Annotation annotation : element.getAnnotations()) {
                String name = annotation.annotationType().getSimpleName();
                most = Math.max(most, ORDERS.contains(name) ? ORDERED : FIXTURES.contains(name) ? SHARED_FIXTURE : NONE);
            }
        }
        return most;
    }
}
