package mutility.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A checksum of values by their content. The project's objects are read field by field, so none of their
 * methods run; the JDK's are closed to reflection, and are asked.
 */
final class Checksum {
    /** How many objects are looked into for one value, and for all values together. */
    private static final int OBJECTS_PER_VALUE = 1000;
    private static final int OBJECTS_IN_ALL = 5000;
    private static final int DEEPEST = 40;
    private static final int LONGEST_PRINTED_ARRAY = 64;
    /** How much is read of an array inside a value, which may be a whole pool of buffers. */
    private static final int LONGEST_INNER_ARRAY = 16_384;

    /** The JDK's classes whose text is their value, by the start of their names. */
    private static final String[] PRINTABLE = {
        "java.time.", "java.io.File", "sun.nio.fs.UnixPath", "java.net.UR", "java.util.UUID", "java.util.Locale",
        "java.util.BitSet", "java.util.Optional", "java.util.StringJoiner", "java.util.regex.Pattern", "sun.nio.cs.",
        "java.io.StringWriter", "java.io.CharArrayWriter", "java.io.ByteArrayOutputStream", "java.util.concurrent.atomic."
    };

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; !isJdk(owner); owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    /** The objects that are being looked into. Meeting one of them again is a cycle. */
    private final List<Object> path = new ArrayList<>();
    private int allowance = OBJECTS_IN_ALL;
    private int left;
    private long sum;

    void add(Object value) {
        int granted = Math.min(allowance, OBJECTS_PER_VALUE);
        left = granted;
        sum = mix(sum, of(value));
        allowance -= granted - left;
    }

    long sum() {
        return sum;
    }

    private long of(Object value) {
        if (value == null) {
            return 0;
        }
        Class<?> type = value.getClass();
        if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
            return mix(1, ((Number) value).longValue());
        } else if (value instanceof Double || value instanceof Float) {
            return mix(2, Double.doubleToLongBits(((Number) value).doubleValue()));
        } else if (value instanceof Boolean || value instanceof Character) {
            return mix(3, value.hashCode());
        } else if (value instanceof String) {
            return text((String) value);
        } else if (value instanceof Enum) {
            return mix(4, ((Enum<?>) value).name().hashCode());
        } else if (value instanceof Class) {
            return mix(5, name((Class<?>) value));
        }
        for (int up = path.size() - 1; up >= 0; up--) {
            if (path.get(up) == value) {
                return mix(6, path.size() - up);
            }
        }
        if (left <= 0 || path.size() == DEEPEST || isGenerated(type)) {
            return name(type);
        }
        left--;
        path.add(value);
        try {
            return mix(name(type), type.isArray() ? array(value) : mix(jdkPart(value), fields(value)));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | StackOverflowError unreadable) {
            return name(type);
        } finally {
            path.remove(path.size() - 1);
        }
    }

    private long array(Object array) {
        if (array instanceof Object[]) {
            return sequence(Arrays.asList((Object[]) array));
        }
        int length = Array.getLength(array);
        Object[] holder = {array};
        if (length > LONGEST_INNER_ARRAY && path.size() > 1) {
            holder[0] = Array.newInstance(array.getClass().getComponentType(), LONGEST_INNER_ARRAY);
            System.arraycopy(array, 0, holder[0], 0, LONGEST_INNER_ARRAY);
        }
        return length > LONGEST_PRINTED_ARRAY ? mix(length, Arrays.deepHashCode(holder)) : text(Arrays.deepToString(holder));
    }

    private long fields(Object value) throws IllegalAccessException {
        long hash = 0;
        for (Field field : FIELDS.get(value.getClass())) {
            hash = mix(hash, of(field.get(value)));
        }
        return hash;
    }

    /** The state that an object has from the JDK's classes. */
    private long jdkPart(Object value) {
        Class<?> base = value.getClass();
        while (!isJdk(base)) {
            base = base.getSuperclass();
        }
        boolean isOwn = base != value.getClass();
        if (isOwn && (base == Object.class || Modifier.isAbstract(base.getModifiers()))) {
            return 0;
        } else if (value instanceof Map) {
            Set<?> entries = ((Map<?, ?>) value).entrySet();
            return value instanceof LinkedHashMap || value instanceof SortedMap ? sequence(entries) : bag(entries);
        } else if (value instanceof Collection) {
            boolean isOrdered = !(value instanceof Set) || value instanceof LinkedHashSet || value instanceof SortedSet;
            return isOrdered ? sequence((Collection<?>) value) : bag((Collection<?>) value);
        } else if (value instanceof Map.Entry) {
            return mix(of(((Map.Entry<?, ?>) value).getKey()), of(((Map.Entry<?, ?>) value).getValue()));
        } else if (value instanceof Optional) {
            return of(((Optional<?>) value).orElse(null));
        } else if (value instanceof AtomicReference) {
            return of(((AtomicReference<?>) value).get());
        } else if (value instanceof Date) {
            return ((Date) value).getTime();
        } else if (value instanceof Calendar) {
            // Reading a calendar completes its fields, which a test could notice.
            return ((Calendar) ((Calendar) value).clone()).getTimeInMillis();
        } else if (value instanceof Throwable) {
            return of(((Throwable) value).getMessage());
        }
        boolean isPrintable = value instanceof Number || value instanceof CharSequence;
        for (String start : PRINTABLE) {
            isPrintable |= base.getName().startsWith(start);
        }
        return isPrintable && !isOwn ? text(value.toString()) : 0;
    }

    private long sequence(Collection<?> items) {
        long hash = items.size();
        int room = OBJECTS_PER_VALUE;
        for (Object item : items) {
            if (room-- == 0) {
                break;
            }
            hash = mix(hash, of(item));
        }
        return hash;
    }

    /** The order may come from identity hashes, so it decides nothing, not even which items are looked into. */
    private long bag(Collection<?> items) {
        long hash = items.size();
        int before = left;
        int spent = 0;
        if (!items.isEmpty() && items.size() <= OBJECTS_PER_VALUE) {
            int share = before / items.size();
            for (Object item : items) {
                left = share;
                hash += mix(7, of(item));
                spent += share - left;
            }
        }
        left = before - spent;
        return hash;
    }

    private static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getName().startsWith("java.");
    }

    private static boolean isGenerated(Class<?> type) {
        String name = type.getName();
        return name.contains("$$") || name.contains("$Proxy") || name.contains("$MockitoMock$");
    }

    private static long name(Class<?> type) {
        return isGenerated(type) ? 8 : type.getName().hashCode();
    }

    private static long text(String text) {
        String steady = Failures.steady(text);
        long hash = steady.length();
        for (int i = 0; i < steady.length(); i++) {
            hash = hash * 1_000_003 + steady.charAt(i);
        }
        return mix(9, hash);
    }

    private static long mix(long hash, long value) {
        long mixed = (Long.rotateLeft(hash, 23) + value + 1) * 0x9E3779B97F4A7C15L;
        return mixed ^ mixed >>> 29;
    }
}
