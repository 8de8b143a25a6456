package mutility.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The values in some static fields and in all objects behind them, to tell whether any has changed and undo it. */
final class Snapshot {
    /** Past this many values, comparing costs more than loading the classes again. */
    private static final int LARGEST = 200_000;
    /** Primitive elements are compared in bulk, at a fraction of a field's cost. */
    private static final int ELEMENTS_PER_VALUE = 16;

    /** Says where the walk through the objects goes on. */
    interface Boundary {
        /** The object to watch for a value, or null for none. */
        Object behind(Object value) throws ReflectiveOperationException;

        default boolean leavesOut(Field field) {
            return false;
        }
    }

    private final ClassLoader project;
    private final Boundary boundary;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Cell.OfField> variables = new ArrayList<>();
    /** What is reached through the project's objects and the JDK's containers alone. */
    private final Region own = new Region();
    /** What is reached through any other object. */
    private final Region foreign = new Region();
    private int size;
    private boolean complete = true;

    private static final class Region {
        final List<Cell> cells = new ArrayList<>();
        final Deque<Object> unread = new ArrayDeque<>();
    }

    Snapshot(ClassLoader project, Boundary boundary) {
        this.project = project;
        this.boundary = boundary;
    }

    /** Adds a class's static fields as they are now. */
    void add(Class<?> type) throws ReflectiveOperationException {
        for (Peek field : Peek.staticFields(type)) {
            // Reading a constant would initialize its class.
            if (!field.isFinal() || !field.isPrimitive() && field.field.getType() != String.class) {
                add(field, null, own);
            }
        }
        addUnread();
    }

    /** Adds an object as it is now. */
    void addObject(Object value) throws ReflectiveOperationException {
        follow(value, own);
        addUnread();
    }

    private void addUnread() throws ReflectiveOperationException {
        while (complete && !(own.unread.isEmpty() && foreign.unread.isEmpty())) {
            Region region = own.unread.isEmpty() ? foreign : own;
            addContents(region.unread.pop(), region);
        }
    }

    /** Adds the static fields of a class without an initializer, which start out as zero. */
    void addUninitialized(Class<?> type) throws ReflectiveOperationException {
        for (Peek field : Peek.staticFields(type)) {
            if (!field.isFinal()) {
                variables.add(new Cell.OfField(field, null, field.zero()));
            }
        }
    }

    /** Records that there is state which cannot be watched. */
    void giveUp() {
        complete = false;
    }

    boolean isComplete() {
        return complete;
    }

    /** The classes with a static field that holds another value now. */
    Set<Class<?>> reassigned() throws ReflectiveOperationException {
        Set<Class<?>> classes = new HashSet<>();
        for (Cell.OfField cell : variables) {
            if (!cell.holds()) {
                classes.add(cell.field.field.getDeclaringClass());
            }
        }
        return classes;
    }

    /** Whether the objects that {@link #restoreObjects} would put back are as they were. */
    boolean ownObjectsHold() throws ReflectiveOperationException {
        return hold(own.cells);
    }

    /** Whether all other objects are known to be as they were. */
    boolean foreignObjectsHold() throws ReflectiveOperationException {
        return complete && hold(foreign.cells);
    }

    void restoreVariables() throws ReflectiveOperationException {
        restore(variables);
    }

    void restoreObjects() throws ReflectiveOperationException {
        restore(own.cells);
    }

    private static boolean hold(List<Cell> cells) throws ReflectiveOperationException {
        for (Cell cell : cells) {
            if (!cell.holds()) {
                return false;
            }
        }
        return true;
    }

    private static void restore(List<? extends Cell> cells) throws ReflectiveOperationException {
        for (Cell cell : cells) {
            if (!cell.holds()) {
                cell.restore();
            }
        }
    }

    private void add(Peek field, Object owner, Region region) throws ReflectiveOperationException {
        Object value = field.get(owner);
        // A final field keeps its value, though the object in it may change.
        if (!field.isFinal() && owner == null) {
            variables.add(new Cell.OfField(field, null, value));
        } else if (!field.isFinal()) {
            region.cells.add(new Cell.OfField(field, owner, value));
        }
        if (!field.isPrimitive()) {
            follow(value, region);
        }
        complete &= ++size <= LARGEST;
    }

    private void follow(Object value, Region region) throws ReflectiveOperationException {
        Object next = value == null || value instanceof String || value == project ? null : boundary.behind(value);
        if (next != null && seen.add(next)) {
            region.unread.push(next);
        }
    }

    private void addContents(Object object, Region from) throws ReflectiveOperationException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            addElements(object, from);
            return;
        }
        boolean isOwn = type.getClassLoader() == project && !Nature.isOpaque(type);
        Nature nature = isOwn ? Nature.DATA : Nature.of(type);
        if (nature == Nature.OPAQUE) {
            complete = false;
        } else if (nature != Nature.CONSTANT) {
            for (Peek field : Peek.instanceFields(type)) {
                // A project's class may extend a library's.
                Class<?> declarer = field.field.getDeclaringClass();
                boolean inherited = isOwn && declarer.getClassLoader() != project && Nature.of(declarer) != Nature.DATA;
                if (!Nature.isCache(field.field) && !boundary.leavesOut(field.field)) {
                    add(field, object, nature == Nature.DATA && !inherited ? from : foreign);
                }
            }
        }
    }

    private void addElements(Object array, Region region) throws ReflectiveOperationException {
        int length = Array.getLength(array);
        size += array instanceof Object[] ? length : length / ELEMENTS_PER_VALUE;
        complete &= size <= LARGEST;
        if (complete && length > 0) {
            region.cells.add(new Cell.OfArray(array));
            for (int i = 0; array instanceof Object[] && i < length; i++) {
                follow(((Object[]) array)[i], region);
            }
        }
    }
}
