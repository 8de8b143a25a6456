package mutility.runner;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;

/**
 * The databases of embedded engines. One in memory lasts as long as the JVM, so a test may find the very row that a
 * mutant fails to insert.
 */
final class Databases {
    /** How long what a test class has left in a database lasts. */
    enum Leftovers {
        NONE,
        UNTIL_RELOAD,
        UNTIL_EXIT
    }

    private static final Engine H2 = new Engine("org.h2.engine.Engine");
    private static final Engine HSQLDB = new Engine("org.hsqldb.DatabaseManager");
    private static final Engine DERBY = new Engine("org.apache.derby.impl.db.BasicDatabase");
    /** The mode of HSQLDB's {@code SHUTDOWN IMMEDIATELY}. */
    private static final int IMMEDIATELY = 1;

    private static boolean isStuck;

    private static final class Engine {
        private final String className;
        private final boolean isPresent;
        private boolean isLoaded;

        Engine(String className) {
            this.className = className;
            isPresent = Databases.class.getResource("/" + className.replace('.', '/') + ".class") != null;
        }

        /** Loading a class to ask it would start the engine. */
        boolean isInUse() {
            if (isPresent && !isLoaded) {
                for (Package known : Package.getPackages()) {
                    isLoaded |= known.getName().equals(className.substring(0, className.lastIndexOf('.')));
                }
            }
            return isLoaded;
        }

        Class<?> type() throws ClassNotFoundException {
            return Class.forName(className);
        }
    }

    private Databases() {}

    static Leftovers leftovers() {
        try {
            if (isStuck || DERBY.isInUse()) {
                return Leftovers.UNTIL_EXIT;
            }
            boolean areOpen = H2.isInUse() && !ofH2().isEmpty() || HSQLDB.isInUse() && !ofHsqldb().isEmpty();
            return areOpen ? Leftovers.UNTIL_RELOAD : Leftovers.NONE;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherVersion) {
            return Leftovers.UNTIL_EXIT;
        }
    }

    /** Closes them without writing, as the end of the JVM would. */
    static void close() {
        try {
            if (H2.isInUse()) {
                for (Object entry : ofH2()) {
                    // From version 2 on, each is in a holder.
                    boolean isHeld = entry.getClass().getName().endsWith("Holder");
                    Object database = isHeld ? Peek.read(entry.getClass(), "database", entry) : entry;
                    if (database != null) {
                        database.getClass().getMethod("shutdownImmediately").invoke(database);
                    }
                }
                ((Map<?, ?>) Peek.read(H2.type(), "DATABASES", null)).clear();
            }
            if (HSQLDB.isInUse() && !ofHsqldb().isEmpty()) {
                HSQLDB.type().getMethod("closeDatabases", int.class).invoke(null, IMMEDIATELY);
                isStuck |= !ofHsqldb().isEmpty();
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherVersion) {
            isStuck = true;
        }
    }

    private static Collection<?> ofH2() throws ReflectiveOperationException {
        return new ArrayList<>(((Map<?, ?>) Peek.read(H2.type(), "DATABASES", null)).values());
    }

    private static Collection<?> ofHsqldb() throws ReflectiveOperationException {
        return (Collection<?>) HSQLDB.type().getMethod("getDatabaseURIs").invoke(null);
    }
}
