package mutility.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Watches the static state of one loader's classes. While it is as their initializers left it, the
 * classes are as good as newly loaded ones, and far quicker.
 */
public final class Statics {
    private final Snapshot snapshot;
    /** Classes that have no initializer to announce them, and are not in the snapshot yet. */
    private final List<Class<?>> unannounced = new ArrayList<>();
    /** Initializers that have not ended. One that failed stays here. */
    private final Map<Class<?>, Start> running = new HashMap<>();

    /** How things were when an initializer started. */
    private static final class Start {
        final long hits = Switch.hits();
        final JvmState settings = new JvmState();
    }

    Statics(ClassLoader loader) {
        snapshot = new Snapshot(loader);
    }

    /** Called at the start of each project class's static initializer. */
    public static void initializing(Class<?> type) {
        if (type.getClassLoader() instanceof ProjectLoader) {
            Statics statics = ((ProjectLoader) type.getClassLoader()).statics;
            synchronized (statics) {
                statics.running.put(type, new Start());
            }
        }
    }

    /** Called at the end of each project class's static initializer. */
    public static void initialized(Class<?> type) {
        if (type.getClassLoader() instanceof ProjectLoader) {
            ((ProjectLoader) type.getClassLoader()).statics.add(type);
        }
    }

    private void add(Class<?> type) {
        try {
            // This loads the fields' types, which must not happen under the lock.
            type.getDeclaredFields();
            synchronized (this) {
                Start start = running.remove(type);
                // The mutant's work must not be kept, and the JVM's settings will not be.
                if (start.hits != Switch.hits() || !start.settings.holds()) {
                    giveUp();
                }
                snapshot.add(type);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            giveUp();
        }
    }

    synchronized void addUnannounced(Class<?> type) {
        unannounced.add(type);
    }

    /** Records that some static state cannot be watched. */
    synchronized void giveUp() {
        snapshot.giveUp();
    }

    /** Whether no static state has changed, other than by initializers. False if that is not known. */
    synchronized boolean arePristine() {
        try {
            // Reading a class's fields may load more classes.
            while (!unannounced.isEmpty()) {
                snapshot.addUninitialized(unannounced.remove(unannounced.size() - 1));
            }
            return running.isEmpty() && snapshot.holds();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            giveUp();
            return false;
        }
    }
}
