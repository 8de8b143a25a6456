package mutility.runner;

import java.lang.reflect.Array;
import java.util.Objects;

/** A field or an array, and what it held when this object was made. */
abstract class Cell {
    abstract boolean holds() throws ReflectiveOperationException;

    abstract void restore() throws ReflectiveOperationException;

    /** One field of one object, or a static field. */
    static final class OfField extends Cell {
        final Peek field;
        private final Object owner;
        private final Object value;

        OfField(Peek field, Object owner, Object value) {
            this.field = field;
            this.owner = owner;
            this.value = value;
        }

        @Override
        boolean holds() throws ReflectiveOperationException {
            Object now = field.get(owner);
            return now == value || field.isPrimitive() && now.equals(value);
        }

        @Override
        void restore() throws ReflectiveOperationException {
            field.set(owner, value);
        }
    }

    /** All elements of an array. */
    static final class OfArray extends Cell {
        private final Object array;
        private final Object copy;

        OfArray(Object array) {
            this.array = array;
            copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
            System.arraycopy(array, 0, copy, 0, Array.getLength(array));
        }

        @Override
        boolean holds() {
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

        @Override
        void restore() {
            System.arraycopy(copy, 0, array, 0, Array.getLength(array));
        }
    }
}
