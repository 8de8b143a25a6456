package mutility.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads and writes a field of any class. Reflection cannot read the JDK's own fields unless they are opened, which tests
 * would see, nor a static variable without initializing its class. Those are read through {@code sun.misc.Unsafe}.
 */
final class Peek {
    private static final ClassValue<List<Peek>> INSTANCE_FIELDS = new ClassValue<List<Peek>>() {
        @Override
        protected List<Peek> computeValue(Class<?> type) {
            List<Peek> fields = declared(type, false);
            if (type.getSuperclass() != null) {
                fields.addAll(get(type.getSuperclass()));
            }
            return fields;
        }
    };
    private static Object unsafe;

    final Field field;
    /** One of Unsafe's getters, or null where reflection does. */
    private Method getter;
    private Method setter;
    private Object base;
    private Object offset;
    private boolean opened;

    private Peek(Field field) {
        this.field = field;
    }

    /** A field of a library's class, which reflection can read. The instance is null for a static one. */
    static Object read(Class<?> owner, String name, Object instance) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(instance);
    }

    static List<Peek> staticFields(Class<?> type) {
        return declared(type, true);
    }

    /** With the inherited ones. */
    static List<Peek> instanceFields(Class<?> type) {
        return INSTANCE_FIELDS.get(type);
    }

    private static List<Peek> declared(Class<?> type, boolean statics) {
        List<Peek> fields = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) == statics) {
                fields.add(new Peek(field));
            }
        }
        return fields;
    }

    boolean isFinal() {
        return Modifier.isFinal(field.getModifiers());
    }

    boolean isPrimitive() {
        return field.getType().isPrimitive();
    }

    /** The value before any is assigned. */
    Object zero() {
        return Array.get(Array.newInstance(field.getType(), 1), 0);
    }

    Object get(Object owner) throws ReflectiveOperationException {
        if (!opened) {
            open();
            opened = true;
        }
        return getter == null ? field.get(owner) : getter.invoke(unsafe, base != null ? base : owner, offset);
    }

    /** Only for a field that has been read, and is not both static and final. */
    void set(Object owner, Object value) throws ReflectiveOperationException {
        if (setter == null) {
            field.set(owner, value);
        } else {
            setter.invoke(unsafe, base != null ? base : owner, offset, value);
        }
    }

    private void open() throws ReflectiveOperationException {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        try {
            field.setAccessible(true);
            if (!isStatic || isFinal()) {
                return;
            }
        } catch (RuntimeException closed) {
            // Only the JDK's instance fields are closed.
            isStatic = false;
        }
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = instance.get(null);
        base = isStatic ? type.getMethod("staticFieldBase", Field.class).invoke(unsafe, field) : null;
        offset = type.getMethod(isStatic ? "staticFieldOffset" : "objectFieldOffset", Field.class).invoke(unsafe, field);
        String kind = isPrimitive() ? field.getType().getName() : "object";
        String name = Character.toUpperCase(kind.charAt(0)) + kind.substring(1);
        getter = type.getMethod("get" + name, Object.class, long.class);
        setter = type.getMethod("put" + name, Object.class, long.class, getter.getReturnType());
    }
}
