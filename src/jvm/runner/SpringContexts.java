package mutility.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The application contexts that Spring's test support keeps for the life of a JVM. They outlast the
 * project's classes, with beans that were built without the next mutant, and hold ports and databases.
 */
final class SpringContexts {
    private static final String HOLDER = "org.springframework.test.context.cache.DefaultCacheAwareContextLoaderDelegate";
    private static final String BOOT = "org.springframework.boot.test.context.";
    /** The second is the name before Spring Boot 2.1. */
    private static final String[] FINDERS = {BOOT + "AnnotatedClassFinder", BOOT + "SpringBootConfigurationFinder"};
    static final boolean PRESENT = SpringContexts.class.getResource("/" + HOLDER.replace('.', '/') + ".class") != null;

    /** The contexts that have been noticed, each with its first state if that is known. */
    private static final Map<Object, Beans> NOTICED = new IdentityHashMap<>();

    private SpringContexts() {}

    /** Those that Spring keeps now. */
    static List<Object> open() {
        try {
            return PRESENT ? contexts(cache()) : Collections.emptyList();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherVersion) {
            return Collections.emptyList();
        }
    }

    static boolean areAllNoticed() {
        return NOTICED.keySet().containsAll(open());
    }

    /** Takes note of new contexts. With the {@code project}'s loader, which says that they are unused, also of their state. */
    static void notice(ClassLoader project) {
        for (Object context : open()) {
            try {
                if (!NOTICED.containsKey(context)) {
                    NOTICED.put(context, project == null ? null : new Beans(context, project));
                }
            } catch (Exception | LinkageError cannotBeWatched) {
                NOTICED.put(context, null);
            }
        }
    }

    /** Whether they are all as good as new ones. See {@link Beans#renew}. */
    static boolean renew() {
        List<Object> open = open();
        NOTICED.keySet().retainAll(open);
        try {
            for (Object context : open) {
                if (NOTICED.get(context) == null || !NOTICED.get(context).renew()) {
                    return false;
                }
            }
            return true;
        } catch (Exception | LinkageError cannotBeWatched) {
            return false;
        }
    }

    private static Object cache() throws ReflectiveOperationException {
        return Peek.read(Class.forName(HOLDER), "defaultContextCache", null);
    }

    private static List<Object> contexts(Object cache) throws ReflectiveOperationException {
        return new ArrayList<>(((Map<?, ?>) Peek.read(cache.getClass(), "contextMap", cache)).values());
    }

    /** Closes and forgets them all. */
    static void close() {
        if (!PRESENT) {
            return;
        }
        NOTICED.clear();
        for (String finder : FINDERS) {
            forgetApplications(finder);
        }
        try {
            Object cache = cache();
            for (Object context : contexts(cache)) {
                ((AutoCloseable) context).close();
            }
            cache.getClass().getMethod("reset").invoke(cache);
        } catch (Exception | LinkageError otherVersion) {
            // Contexts are cached by their classes, so new classes still get a new one unless XML alone defines it.
            return;
        }
    }

    /** Spring Boot remembers each package's application class, which would start the next context without its mutant. */
    private static void forgetApplications(String finder) {
        try {
            ((Map<?, ?>) Peek.read(Class.forName(finder), "cache", null)).clear();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherVersionOrNoBoot) {
            return;
        }
    }
}
