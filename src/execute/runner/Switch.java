package mutility.runner;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * What woven code calls: the mutant switch, coverage counters and the loop counter.
 *
 * <p>The fields are plain on purpose. They change only between tests, and the calls must cost next
 * to nothing once inlined.
 */
public final class Switch {
    /** Thrown into code that has looped for too long. */
    static final class Runaway extends Error {
        private static final long serialVersionUID = 1L;

        Runaway() {
            super("stopped an endless loop", null, false, false);
        }
    }

    private static final long TICKS_BETWEEN_CLOCK_READS = 4096;

    /** Stands for a loop's pass where a site is expected. */
    private static final int TICK = -2;
    /** Null, unless this class is a copy that a test's own class loader has made along with the project's. */
    private static final IntUnaryOperator ORIGINAL = original();

    /** The mutant that is on, or -1. */
    public static int id = -1;

    private static int activeSite = -1;
    /** Visits to each site, or null when coverage is not being recorded. */
    private static int[] visits;
    private static int[] visited = new int[0];
    private static int visitedCount;

    /** Visits to the sites of all mutants so far. */
    private static long hits;

    private static long ticks;
    private static long nextCheck = Long.MAX_VALUE;
    private static Limit limit = Limit.NONE;
    private static long started;
    private static volatile boolean ranAway;

    private Switch() {}

    /** Whether the mutant that is on belongs to this site. */
    public static boolean at(int site) {
        if (ORIGINAL != null) {
            int on = ORIGINAL.applyAsInt(site);
            if (on >= 0) {
                id = on;
            }
            return on >= 0;
        }
        if (site == activeSite) {
            hits++;
            // Counted, so that a loop in code that is not woven is stopped too.
            tick();
            return true;
        }
        int[] counts = visits;
        if (counts != null) {
            if (counts[site] == 0) {
                firstVisit(counts, site);
            } else if (counts[site] != Integer.MAX_VALUE) {
                counts[site]++;
            }
        }
        return false;
    }

    /** Counts one pass through a loop. */
    public static void tick() {
        if (ORIGINAL != null) {
            ORIGINAL.applyAsInt(TICK);
        } else if (++ticks > nextCheck) {
            check();
        }
    }

    /** For copies of this class: takes a site, and gives the mutant that is on there or -1. */
    public static IntUnaryOperator forCopy() {
        // Copies of the project's classes have no probes.
        Touched.note("*");
        return site -> {
            if (site == TICK) {
                tick();
            }
            return site != TICK && at(site) ? id : -1;
        };
    }

    private static IntUnaryOperator original() {
        try {
            Class<?> original = ClassLoader.getSystemClassLoader().loadClass(Switch.class.getName());
            return original == Switch.class ? null : (IntUnaryOperator) original.getMethod("forCopy").invoke(null);
        } catch (ReflectiveOperationException otherProcess) {
            return null;
        }
    }

    /**
     * Never runs. As an arm of a conditional it makes javac convert every other arm to the assigned
     * type on its own, without first promoting or unboxing them to a common type.
     */
    public static <T> T any() {
        throw new IllegalStateException("mutant " + id + " is not at this site");
    }

    /** Discards a value, where only a statement expression may stand. */
    public static boolean drop(long value) {
        return true;
    }

    /** Discards a value, where only a statement expression may stand. */
    public static boolean drop(double value) {
        return true;
    }

    /** Discards a value, where only a statement expression may stand. */
    public static boolean drop(Object value) {
        return true;
    }

    private static synchronized void firstVisit(int[] counts, int site) {
        if (counts == visits && counts[site] == 0) {
            counts[site] = 1;
            if (visitedCount == visited.length) {
                visited = Arrays.copyOf(visited, 2 * visitedCount + 64);
            }
            visited[visitedCount++] = site;
        }
    }

    private static void check() {
        if (ranAway || ticks > limit.certainTicks || System.nanoTime() - started > limit.graceNanos) {
            // Every later tick throws too, so catching the error does not keep a loop going.
            ranAway = true;
            nextCheck = 0;
            throw new Runaway();
        }
        nextCheck = ticks + TICKS_BETWEEN_CLOCK_READS;
    }

    static synchronized void turnOn(int mutant, int site, int sitesToRecord) {
        id = mutant;
        activeSite = site;
        visits = sitesToRecord > 0 ? new int[sitesToRecord] : null;
        visitedCount = 0;
    }

    static void turnOff() {
        turnOn(-1, -1, 0);
        startCounting(Limit.NONE);
    }

    static void startCounting(Limit next) {
        limit = next;
        ticks = 0;
        ranAway = false;
        started = System.nanoTime();
        nextCheck = next.suspectTicks;
    }

    static long hits() {
        return hits;
    }

    static long ticks() {
        return ticks;
    }

    static boolean ranAway() {
        return ranAway;
    }

    /** Pairs of site and count for all visits since the last call. */
    static synchronized int[] drainVisits() {
        int[] pairs = new int[2 * visitedCount];
        for (int i = 0; i < visitedCount; i++) {
            pairs[2 * i] = visited[i];
            pairs[2 * i + 1] = visits[visited[i]];
            visits[visited[i]] = 0;
        }
        visitedCount = 0;
        return pairs;
    }
}
