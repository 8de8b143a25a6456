package mutility.runner;

/**
 * The class loader that Spring's open contexts are made from. There is only one, since the contexts of two would share
 * ports and databases. They stay open while other loaders run tests that need none.
 */
final class ContextOwner {
    private ClassLoader loader;
    /** The JVM's settings as the contexts left them on starting. */
    private JvmState started;
    /** The settings that their next run must find. */
    private JvmState next;

    boolean is(ClassLoader other) {
        return loader == other;
    }

    /** Closes all contexts and embedded databases. */
    void release() {
        SpringContexts.close();
        Databases.close();
        loader = null;
        started = null;
        next = null;
    }

    /** Before a run in these classes. Says whether they have just become the owner. */
    boolean enter(ClassLoader classes, boolean needsContexts) {
        boolean takesOver = SpringContexts.PRESENT && needsContexts && !is(classes);
        if (takesOver) {
            release();
            loader = classes;
        } else if (is(classes) && next != null) {
            next.restore();
        }
        return takesOver;
    }

    /** After that run. Says whether the classes have open contexts. */
    boolean leave(ClassLoader classes) {
        boolean hasContexts = is(classes) && !SpringContexts.open().isEmpty();
        if (is(classes)) {
            next = hasContexts ? new JvmState() : null;
        }
        return hasContexts;
    }

    /** Whether the contexts are as good as new ones, which they then are for the next run. */
    boolean renew() {
        boolean areAsNew = SpringContexts.renew();
        next = areAsNew ? started : next;
        return areAsNew;
    }

    /** Has the state of each new context noted before a test of this class uses it. */
    void watch(ClassRun run, Class<?> type, ProjectLoader project) {
        long hits = Switch.hits();
        boolean wereSettingsKept = started == null || started.holds();
        run.betweenTests = isBeforeOne -> {
            if (!SpringContexts.areAllNoticed()) {
                // The test class or the mutant may have worked on it already.
                boolean isUnused = isBeforeOne && hits == Switch.hits() && wereSettingsKept
                        && Coupling.of(type) == Coupling.Kind.NONE && !Coupling.isInjectedThroughCode(type);
                // Renewing would undo what it has written to a static variable.
                SpringContexts.notice(isUnused && project.statics.areAllAsInitialized() ? project : null);
                started = new JvmState();
            }
        };
    }
}
