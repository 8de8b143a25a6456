package mutility.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Watches the static state of one loader's classes. While it can be put back as their initializers left
 * it, the classes are as good as newly loaded ones, and far quicker.
 */
public final class Statics {
    private final ProjectLoader loader;
    private final Snapshot snapshot;
    /** Classes that have no initializer to announce them, and are not in the snapshot yet. */
    private final List<Class<?>> unannounced = new ArrayList<>();
    /** Initializers that have not ended. One that failed stays here. */
    private final Map<Class<?>, Start> running = new HashMap<>();
    /** False once an initializer may have read or written another class's changed field. */
    private boolean independent = true;

    /** How things were when an initializer started. */
    private static final class Start {
        final long hits = Switch.hits();
        final JvmState settings = new JvmState();
    }

    Statics(ProjectLoader loader) {
        this.loader = loader;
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
                addUnannounced();
                for (Class<?> changed : snapshot.reassigned()) {
                    independent &= loader.depth(changed) < loader.depth(type);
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

    private void addUnannounced() throws ReflectiveOperationException {
        // Reading a class's fields may load more classes.
        while (!unannounced.isEmpty()) {
            snapshot.addUninitialized(unannounced.remove(unannounced.size() - 1));
        }
    }

    /**
     * Whether nothing has changed but static fields that can be assigned their old values, which {@code now}
     * does. False if that is not known.
     */
    synchronized boolean canBeRenewed(boolean now) {
        try {
            addUnannounced();
            if (!running.isEmpty() || !snapshot.objectsHold() || !independent && !snapshot.reassigned().isEmpty()) {
                return false;
            }
            if (now) {
                snapshot.restoreVariables();
            }
            return true;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            giveUp();
            return false;
        }
    }
}
