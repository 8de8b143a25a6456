package mutility.runner;

import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Knows the tests that a framework skips for an annotation such as {@code @Disabled}, whichever JVM they are in. */
final class SwitchedOff {
    private static final Pattern ANNOTATION =
            Pattern.compile("(org\\.junit|spock)(\\.\\w+)*\\.(Ignore|Disabled|(Enabled|Disabled)(On|For|In)[A-Z]\\w*)");

    private SwitchedOff() {}

    /** The test has a name from {@link TestNames}. */
    static boolean is(String test) {
        String[] parts = test.split("#", 2);
        List<AnnotatedElement> elements = new ArrayList<>();
        try {
            Class<?> type = Class.forName(parts[0], false, Thread.currentThread().getContextClassLoader());
            for (elements.add(type); parts.length > 1 && type != null; type = type.getSuperclass()) {
                Arrays.stream(type.getDeclaredMethods())
                        .filter(method -> method.getName().equals(parts[1]))
                        .forEach(elements::add);
            }
        } catch (ClassNotFoundException | LinkageError notAClass) {
            return false;
        }
        return elements.stream()
                .flatMap(element -> Arrays.stream(element.getAnnotations()))
                .anyMatch(annotation -> ANNOTATION.matcher(annotation.annotationType().getName()).matches());
    }
}
