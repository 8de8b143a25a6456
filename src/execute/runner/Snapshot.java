package mutility.runner;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** The values in some static fields and in all objects behind them, to tell later whether any has changed. */
final class Snapshot {
    /** Past this many values, comparing costs more than loading the classes again. */
    private static final int LARGEST = 200_000;
    /** Primitive elements are compared in bulk, at a fraction of a field's cost. */
    private static final int ELEMENTS_PER_VALUE = 16;

    /** Values that never change, apart from what they cache, and things that new classes would share anyway. */
    private static final Class<?>[] CONSTANT = {
        String.class, Boolean.class, Character.class, Byte.class, Short.class, Integer.class, Long.class, Float.class,
        Double.class, BigInteger.class, BigDecimal.class, Pattern.class, Charset.class, Locale.class, Path.class,
        java.io.File.class, java.net.URI.class, Class.class, Enum.class,
    };
    private static final Pattern CONSTANT_PACKAGES = Pattern.compile(
            "java\\.time\\..*|java\\.lang\\.(reflect|invoke)\\..*|java\\.util\\.logging\\..*"
                    + "|org\\.(slf4j|apache\\.(commons\\.logging|log4j|logging))\\..*|ch\\.qos\\.logback\\..*");
    /** Objects whose state is not in their fields. */
    private static final Class<?>[] OPAQUE = {
        Thread.class, ThreadLocal.class, ClassValue.class, Reference.class, ClassLoader.class, Buffer.class,
        java.io.FileDescriptor.class,
    };
    /** The JDK's maps make their views when first asked. */
    private static final List<String> VIEWS = Arrays.asList("keySet", "values", "entrySet");

    private final ClassLoader project;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Cell> variables = new ArrayList<>();
    private final List<Cell> instanceFields = new ArrayList<>();
    /** Each array, followed by its copy. */
    private final List<Object> arrays = new ArrayList<>();
    private int size;
    private boolean complete = true;

    /** One field of one object, and the value that it had. */
    private static final class Cell {
        final Peek field;
        final Object owner;
        final Object value;

        Cell(Peek field, Object owner, Object value) {
            this.field = field;
            this.owner = owner;
            this.value = value;
        }

        boolean holds() throws ReflectiveOperationException {
            Object now = field.get(owner);
            return now == value || field.isPrimitive() && now.equals(value);
        }
    }

    Snapshot(ClassLoader project) {
        this.project = project;
    }

    /** Adds a class's static fields as they are now. */
    void add(Class<?> type) throws ReflectiveOperationException {
        Deque<Object> pending = new ArrayDeque<>();
        for (Peek field : Peek.staticFields(type)) {
            add(field, null, pending);
        }
        while (complete && !pending.isEmpty()) {
            addContents(pending.pop(), pending);
        }
    }

    /** Adds the static fields of a class without an initializer, which start out as zero. */
    void addUninitialized(Class<?> type) throws ReflectiveOperationException {
        for (Peek field : Peek.staticFields(type)) {
            if (!field.isFinal()) {
                variables.add(new Cell(field, null, field.zero()));
            }
        }
    }

    /** Records that there is state which cannot be watched. */
    void giveUp() {
        complete = false;
    }

    /** The classes with a static field that holds another value now. */
    Set<Class<?>> reassigned() throws ReflectiveOperationException {
        Set<Class<?>> classes = new HashSet<>();
        for (Cell cell : variables) {
            if (!cell.holds()) {
                classes.add(cell.field.field.getDeclaringClass());
            }
        }
        return classes;
    }

    void restoreVariables() throws ReflectiveOperationException {
        for (Cell cell : variables) {
            if (!cell.holds()) {
                cell.field.field.set(null, cell.value);
            }
        }
    }

    /** Whether all objects that the static fields held are known to be as they were. */
    boolean objectsHold() throws ReflectiveOperationException {
        if (!complete) {
            return false;
        }
        for (Cell cell : instanceFields) {
            if (!cell.holds()) {
                return false;
            }
        }
        for (int i = 0; i < arrays.size(); i += 2) {
            if (!sameElements(arrays.get(i), arrays.get(i + 1))) {
                return false;
            }
        }
        return true;
    }

    private void add(Peek field, Object owner, Deque<Object> pending) throws ReflectiveOperationException {
        Object value = field.get(owner);
        // A final field keeps its value, though the object in it may change.
        if (!field.isFinal()) {
            (owner == null ? variables : instanceFields).add(new Cell(field, owner, value));
        }
        if (!field.isPrimitive()) {
            follow(value, pending);
        }
        complete &= ++size <= LARGEST;
    }

    private void follow(Object value, Deque<Object> pending) {
        if (value != null && !(value instanceof String) && seen.add(value)) {
            pending.push(value);
        }
    }

    private void addContents(Object object, Deque<Object> pending) throws ReflectiveOperationException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            addElements(object, pending);
        } else if (isOneOf(OPAQUE, object) && object != project) {
            complete = false;
        } else if (type.getClassLoader() == project || object != project && !isConstant(object)) {
            for (Peek field : Peek.instanceFields(type)) {
                if (!isCache(field.field)) {
                    add(field, object, pending);
                }
            }
        }
    }

    private void addElements(Object array, Deque<Object> pending) {
        int length = Array.getLength(array);
        size += array instanceof Object[] ? length : length / ELEMENTS_PER_VALUE;
        complete &= size <= LARGEST;
        if (complete && length > 0) {
            Object copy = Array.newInstance(array.getClass().getComponentType(), length);
            System.arraycopy(array, 0, copy, 0, length);
            Collections.addAll(arrays, array, copy);
            for (int i = 0; array instanceof Object[] && i < length; i++) {
                follow(((Object[]) array)[i], pending);
            }
        }
    }

    private static boolean sameElements(Object array, Object copy) {
        if (!(array instanceof Object[])) {
            return Objects.deepEquals(array, copy);
        }
        Object[] now = (Object[]) array;
        Object[] then = (Object[]) copy;
        for (int i = 0; i < now.length; i++) {
            if (now[i] != then[i]) {
                return false;
            }
        }
        return true;
    }

    private static boolean isConstant(Object object) {
        return isOneOf(CONSTANT, object) || CONSTANT_PACKAGES.matcher(object.getClass().getName()).matches();
    }

    private static boolean isCache(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return owner == Enum.class || owner.getName().startsWith("java.util.") && VIEWS.contains(field.getName());
    }

    private static boolean isOneOf(Class<?>[] types, Object object) {
        for (Class<?> type : types) {
            if (type.isInstance(object)) {
                return true;
            }
        }
        return false;
    }
}
