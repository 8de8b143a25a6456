package mutility.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Watches the static state of one loader's classes. While it can be put back as their initializers left
 * it, the classes are as good as newly loaded ones, and far quicker.
 */
public final class Statics {
    /** How many of the project's initializers have started in this JVM. */
    static final AtomicInteger STARTED = new AtomicInteger();

    private final ProjectLoader loader;
    private final Snapshot snapshot;
    /** The names of the classes whose initializers have started. */
    private final List<String> initialized = new ArrayList<>();
    /** Classes that have no initializer to announce them, and are not in the snapshot yet. */
    private final List<Class<?>> unannounced = new ArrayList<>();
    /** Initializers that have not ended. One that failed stays here. */
    private final Map<Class<?>, Start> running = new HashMap<>();
    /** False once an initializer may have read or written another class's changed field. */
    private boolean independent = true;
    private boolean settled;

    /** How things were when an initializer started. */
    private static final class Start {
        final long hits = Switch.hits();
        final JvmState settings = new JvmState();
    }

    Statics(ProjectLoader loader) {
        this.loader = loader;
        snapshot = new Snapshot(loader, value -> value);
    }

    /** Called at the start of each project class's static initializer. */
    public static void initializing(Class<?> type) {
        if (type.getClassLoader() instanceof ProjectLoader) {
            Statics statics = ((ProjectLoader) type.getClassLoader()).statics;
            synchronized (statics) {
                STARTED.incrementAndGet();
                statics.running.put(type, new Start());
                statics.initialized.add(type.getName());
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
                // What it wrote into other classes' objects would be undone, and never done again.
                if (settled && !(snapshot.ownObjectsHold() && onlyTestsAreReassigned())) {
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

    /**
     * Initializes these classes before any test has changed anything. As long as no initializer changes another
     * class's state, none's work can be lost, so changed objects can be put back as well as variables.
     */
    void settle(List<String> names) {
        synchronized (this) {
            settled = true;
        }
        try {
            for (String name : names) {
                Class.forName(name, true, loader);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError failed) {
            giveUp();
        }
    }

    /** The classes to {@link #settle} for what has run so far; null if some state cannot be watched. */
    synchronized List<String> toSettle() {
        return snapshot.isComplete() && running.isEmpty() ? new ArrayList<>(initialized) : null;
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
     * Whether all static state but the tests' own variables is as the initializers left it. If not, an initializer
     * that had already run might have seen the change in new classes.
     */
    synchronized boolean isUndisturbed() {
        try {
            addUnannounced();
            return running.isEmpty() && onlyTestsAreReassigned() && snapshot.ownObjectsHold()
                    && snapshot.foreignObjectsHold();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            giveUp();
            return false;
        }
    }

    /** Whether a static variable of the tests has a new value, which a later test may check. */
    synchronized boolean testsHaveWritten() {
        try {
            addUnannounced();
            return snapshot.reassigned().stream().anyMatch(loader::isTest);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            giveUp();
            return true;
        }
    }

    /** Whether no static variable has a new value. False if that is not known. */
    synchronized boolean areAllAsInitialized() {
        try {
            addUnannounced();
            return snapshot.reassigned().isEmpty();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return false;
        }
    }

    private boolean onlyTestsAreReassigned() throws ReflectiveOperationException {
        return snapshot.reassigned().stream().allMatch(loader::isTest);
    }

    /**
     * Whether all that has changed can be put back, which {@code now} does. False if that is not known.
     */
    synchronized boolean canBeRenewed(boolean now) {
        try {
            addUnannounced();
            boolean objects = snapshot.foreignObjectsHold() && (settled || snapshot.ownObjectsHold());
            if (!running.isEmpty() || !objects || !independent && !snapshot.reassigned().isEmpty()) {
                return false;
            }
            if (now) {
                snapshot.restoreVariables();
            }
            if (now && settled) {
                snapshot.restoreObjects();
            }
            return true;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            giveUp();
            return false;
        }
    }
}
