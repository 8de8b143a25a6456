package mutility.runner;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.BaseStream;

/**
 * The arguments of a parameterized test that has one {@code @ValueSource}, or one {@code @MethodSource} in its own
 * class, and needs no conversion. Whatever is out of the ordinary is left to the engine.
 */
final class DirectArguments {
    private static final String PARAMETERIZED = "org.junit.jupiter.params.ParameterizedTest";
    private static final String PROVIDER = "org.junit.jupiter.params.provider.";

    private final Class<?>[] types;
    /** The array of a {@code @ValueSource}, or null. */
    private Object values;
    private Method factory;

    private DirectArguments(Method test) {
        types = test.getParameterTypes();
    }

    /** Null unless {@code marks}, the annotations with an effect, make the method such a test of {@code type}. */
    static DirectArguments of(Class<?> type, Method test, List<String> marks) throws ReflectiveOperationException {
        if (marks.size() != 2 || !marks.contains(PARAMETERIZED)) {
            return null;
        }
        for (Annotation[] onParameter : test.getParameterAnnotations()) {
            if (onParameter.length > 0) {
                return null;
            }
        }
        DirectArguments arguments = new DirectArguments(test);
        for (Annotation annotation : test.getDeclaredAnnotations()) {
            Class<?> kind = annotation.annotationType();
            if (kind.getName().equals(PROVIDER + "ValueSource")) {
                for (Method attribute : kind.getDeclaredMethods()) {
                    Object array = attribute.invoke(annotation);
                    arguments.values = Array.getLength(array) > 0 ? array : arguments.values;
                }
            } else if (kind.getName().equals(PROVIDER + "MethodSource")) {
                String[] names = (String[]) kind.getMethod("value").invoke(annotation);
                arguments.factory = names.length > 1 ? null : factory(type, test, names.length == 0 ? "" : names[0]);
            }
        }
        return arguments.values != null || arguments.factory != null ? arguments : null;
    }

    /** The one method of this name besides the test, if it is static and takes nothing. */
    private static Method factory(Class<?> type, Method test, String name) {
        List<Method> found = new ArrayList<>();
        for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name.isEmpty() ? test.getName() : name) && !method.equals(test)) {
                    found.add(method);
                }
            }
        }
        if (found.size() != 1 || !Modifier.isStatic(found.get(0).getModifiers()) || found.get(0).getParameterCount() > 0) {
            return null;
        }
        found.get(0).setAccessible(true);
        return found.get(0);
    }

    /** What stands for each invocation. A stream is read as the tests go, as the engine does it. */
    Iterator<?> open(List<AutoCloseable> toClose) throws ReflectiveOperationException {
        Object source = factory != null ? factory.invoke(null) : values;
        if (source instanceof BaseStream) {
            toClose.add((BaseStream<?, ?>) source);
            return ((BaseStream<?, ?>) source).iterator();
        }
        if (source instanceof Collection) {
            return ((Collection<?>) source).stream().iterator();
        }
        if (source == null || !source.getClass().isArray()) {
            return Collections.emptyIterator();
        }
        List<Object> elements = new ArrayList<>();
        for (int i = 0; i < Array.getLength(source); i++) {
            elements.add(Array.get(source, i));
        }
        return elements.iterator();
    }

    /** The arguments of one invocation, or null if the engine would do more than pass them on. */
    Object[] unpack(Object element) throws ReflectiveOperationException {
        Object[] arguments = {element};
        if (element != null && element.getClass() == Object[].class) {
            arguments = (Object[]) element;
        } else if (element instanceof Object[]) {
            return null;
        } else if (element != null && element.getClass().getName().startsWith(PROVIDER + "Arguments")) {
            Class<?> api = Class.forName(PROVIDER + "Arguments", false, element.getClass().getClassLoader());
            arguments = (Object[]) api.getMethod("get").invoke(element);
        } else if (isSpecial(element)) {
            return null;
        }
        for (int i = 0; i < types.length; i++) {
            if (arguments.length != types.length || !fits(arguments[i], types[i]) || isSpecial(arguments[i])) {
                return null;
            }
        }
        // The engine names each invocation after its arguments, and so runs the mutants in their toString.
        Arrays.deepToString(arguments);
        return arguments.length == types.length ? arguments : null;
    }

    private static boolean fits(Object argument, Class<?> type) {
        return argument == null ? !type.isPrimitive() : MethodType.methodType(type).wrap().returnType().isInstance(argument);
    }

    /** The engine closes arguments, and unwraps those of its own types. */
    private static boolean isSpecial(Object argument) {
        return argument instanceof AutoCloseable || argument != null && isOfJUnit(argument.getClass());
    }

    private static boolean isOfJUnit(Class<?> type) {
        if (type == null || type.getClassLoader() == null) {
            return false;
        }
        return type.getName().startsWith("org.junit.") || isOfJUnit(type.getSuperclass())
                || Arrays.stream(type.getInterfaces()).anyMatch(DirectArguments::isOfJUnit);
    }
}
