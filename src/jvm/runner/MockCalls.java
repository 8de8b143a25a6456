package mutility.runner;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The calls that a mock of Mockito's has got, written as {@code verify} takes them. */
final class MockCalls {
    private static final int LONGEST_TEXT = 80;

    private MockCalls() {}

    /** How often it got each call, or null unless the value is a mock. */
    static Map<String, Integer> of(Object value) {
        Collection<?> invocations = invocations(value);
        if (invocations == null) {
            return null;
        }
        try {
            Class<?> invocation = load("org.mockito.invocation.InvocationOnMock");
            Map<String, Integer> calls = new TreeMap<>();
            for (Object call : invocations) {
                Method method = (Method) invocation.getMethod("getMethod").invoke(call);
                Object[] arguments = (Object[]) invocation.getMethod("getArguments").invoke(call);
                // A test that verifies how often a value is asked for breaks with every refactoring.
                if (arguments.length > 0 || !method.getName().matches("(get|is|has)\\p{Lu}.*|toString|size")) {
                    calls.merge("." + method.getName() + "(" + written(arguments) + ")", 1, Integer::sum);
                }
            }
            return calls;
        } catch (ReflectiveOperationException | LinkageError noMockito) {
            return null;
        }
    }

    /** Mockito's own records of the calls, or null unless the value is a mock. */
    static Collection<?> invocations(Object value) {
        try {
            Class<?> details = load("org.mockito.MockingDetails");
            Object own = load("org.mockito.Mockito").getMethod("mockingDetails", Object.class).invoke(null, value);
            boolean isMock = (Boolean) details.getMethod("isMock").invoke(own);
            return isMock ? (Collection<?>) details.getMethod("getInvocations").invoke(own) : null;
        } catch (ReflectiveOperationException | LinkageError noMockito) {
            return null;
        }
    }

    static boolean arePossible() {
        return Thread.currentThread().getContextClassLoader().getResource("org/mockito/MockingDetails.class") != null;
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, true, Thread.currentThread().getContextClassLoader());
    }

    /** If one argument needs a matcher, Mockito wants one for all. */
    private static String written(Object[] arguments) {
        List<String> literals = new ArrayList<>();
        List<String> matchers = new ArrayList<>();
        for (Object argument : arguments) {
            String literal = literal(argument);
            literals.add(literal);
            matchers.add(literal != null ? "eq(" + literal + ")" : matcher(argument));
        }
        return String.join(", ", literals.contains(null) ? matchers : literals);
    }

    private static String matcher(Object argument) {
        String kind = argument == null ? null : Observer.kind(argument);
        if (kind == null || kind.equals("constant")) {
            return "any()";
        }
        return "any" + (kind.equals("character") ? "Char" : argument.getClass().getSimpleName()) + "()";
    }

    private static String literal(Object value) {
        if (value instanceof String) {
            String text = (String) value;
            return text.length() <= LONGEST_TEXT && text.matches("[ -~&&[^\"\\\\]]*") ? '"' + text + '"' : null;
        }
        if (value instanceof Long) {
            return value + "L";
        }
        return value instanceof Integer || value instanceof Boolean ? value.toString() : null;
    }
}
