package mutility.runner;

import java.util.ArrayList;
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

    private SpringContexts() {}

    /** Closes and forgets them all. */
    static void close() {
        if (!PRESENT) {
            return;
        }
        for (String finder : FINDERS) {
            forgetApplications(finder);
        }
        try {
            Object cache = Peek.read(Class.forName(HOLDER), "defaultContextCache", null);
            for (Object context : new ArrayList<>(((Map<?, ?>) Peek.read(cache.getClass(), "contextMap", cache)).values())) {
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
