package mutility.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Names tests, so that all invocations of a parameterized method have one name and no two methods share it. */
final class TestNames {
    private static final String SPOCK_FEATURE = "org.spockframework.runtime.model.FeatureMetadata";
    /** By class, the names with a bracket that its source gives to tests, as Kotlin and Spock allow. */
    private static final Map<String, List<String>> BRACKETED = new ConcurrentHashMap<>();

    private TestNames() {}

    /** A framework may have added an invocation's number or arguments to the method's name, in brackets. */
    static String of(String className, String methodName) {
        if (methodName == null) {
            return className;
        }
        int end = firstBracket(methodName);
        if (end < methodName.length()) {
            for (String own : BRACKETED.computeIfAbsent(className, TestNames::bracketed)) {
                if (own.length() > end && methodName.startsWith(own)) {
                    end = own.length();
                }
            }
        }
        return end == 0 ? className : className + "#" + methodName.substring(0, end).trim();
    }

    private static int firstBracket(String name) {
        int at = 0;
        while (at < name.length() && name.charAt(at) != '[' && name.charAt(at) != '(') {
            at++;
        }
        return at;
    }

    private static List<String> bracketed(String className) {
        List<String> names = new ArrayList<>();
        try {
            Class<?> type = Class.forName(className, false, Thread.currentThread().getContextClassLoader());
            for (; type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    names.add(nameInSource(method));
                }
            }
        } catch (ReflectiveOperationException | LinkageError notAClass) {
            // A runner may name its tests as it likes.
            names.clear();
        }
        names.removeIf(name -> firstBracket(name) == name.length());
        return names;
    }

    private static String nameInSource(Method method) throws ReflectiveOperationException {
        if (method.getName().startsWith("$spock_feature")) {
            for (Annotation annotation : method.getAnnotations()) {
                if (annotation.annotationType().getName().equals(SPOCK_FEATURE)) {
                    return (String) annotation.annotationType().getMethod("name").invoke(annotation);
                }
            }
        }
        return method.getName();
    }
}
