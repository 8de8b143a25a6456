package mutility.runner;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a {@link Snapshot} can do with the objects of a class that is not the project's. */
enum Nature {
    /** They never change, apart from what they cache, or new classes would share them anyway. */
    CONSTANT,
    /** The JDK's containers and the like, whose fields can be put back without anyone else minding. */
    DATA,
    /** Their fields can be compared, but may be in step with state elsewhere. */
    FOREIGN,
    /** Their state is not in their fields. */
    OPAQUE;

    private static final Class<?>[] CONSTANTS = {
        String.class, Boolean.class, Character.class, Byte.class, Short.class, Integer.class, Long.class, Float.class,
        Double.class, BigInteger.class, BigDecimal.class, Pattern.class, Charset.class, Locale.class, Path.class,
        java.io.File.class, java.net.URI.class, Class.class, Enum.class,
    };
    private static final Pattern CONSTANT_PACKAGES = Pattern.compile(
            "java\\.time\\..*|java\\.lang\\.(reflect|invoke)\\..*|java\\.util\\.logging\\..*"
                    + "|org\\.(slf4j|apache\\.(commons\\.logging|log4j|logging))\\..*|ch\\.qos\\.logback\\..*");
    private static final Class<?>[] OPAQUES = {
        Thread.class, ThreadLocal.class, ClassValue.class, Reference.class, ClassLoader.class, Buffer.class,
        java.io.FileDescriptor.class,
    };
    private static final Class<?>[] CONTAINERS = {
        java.util.Collection.class, java.util.Map.class, java.util.Map.Entry.class, java.util.BitSet.class,
        java.util.Date.class, java.util.Calendar.class, java.util.Random.class, CharSequence.class,
    };
    private static final Pattern DATA_PACKAGES =
            Pattern.compile("(java\\.text|java\\.util\\.concurrent\\.atomic|sun\\.util\\.calendar)\\..*");
    /** The JDK's maps make their views when first asked. */
    private static final List<String> VIEWS = Arrays.asList("keySet", "values", "entrySet");

    private static final ClassValue<Nature> KNOWN = new ClassValue<Nature>() {
        @Override
        protected Nature computeValue(Class<?> type) {
            if (isOneOf(OPAQUES, type)) {
                return OPAQUE;
            }
            if (isOneOf(CONSTANTS, type) || CONSTANT_PACKAGES.matcher(type.getName()).matches()) {
                return CONSTANT;
            }
            // A container's hidden nested classes are its nodes.
            Class<?> outer = Modifier.isPublic(type.getModifiers()) ? null : type.getEnclosingClass();
            boolean data = isOneOf(CONTAINERS, type) || outer != null && isOneOf(CONTAINERS, outer)
                    || DATA_PACKAGES.matcher(type.getName()).matches();
            return data && type.getClassLoader() == null ? DATA : FOREIGN;
        }
    };

    static Nature of(Class<?> type) {
        return KNOWN.get(type);
    }

    static boolean isOpaque(Class<?> type) {
        return isOneOf(OPAQUES, type);
    }

    /** Whether the field only saves work. */
    static boolean isCache(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return owner == Enum.class || owner.getName().startsWith("java.util.") && VIEWS.contains(field.getName());
    }

    private static boolean isOneOf(Class<?>[] types, Class<?> type) {
        for (Class<?> candidate : types) {
            if (candidate.isAssignableFrom(type)) {
                return true;
            }
        }
        return false;
    }
}
