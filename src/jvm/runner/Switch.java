package mutility.runner;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * What woven code calls: the mutant switch, coverage counters and the loop counter.
 *
 * <p>The fields are plain on purpose. They change only between tests, and the calls must cost next
 * to nothing once inlined. The quick compiler inlines only methods of up to 35 bytes, so those that woven code
 * calls leave all rare work to others.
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
    /** A loop is looked at each time that it has made so many more passes. A power of two. */
    private static final int PASSES_BETWEEN_LOOKS = 256;
    /** A loop is stuck if it makes so many times the passes that it did without a mutant. */
    private static final int STUCK_FACTOR = 20;
    private static final long NANOS_BETWEEN_SIGNS_OF_LIFE = 300_000_000;

    private static final int PARTS = 3;
    /** Stands for a loop's pass where a site is expected. */
    private static final int TICK = -2;
    /** Null, unless this class is a copy in a test's own class loader, or in a process that a test has started. */
    private static final IntUnaryOperator ORIGINAL = original();

    /** The mutant that is on, or -1. */
    public static int id = -1;

    /** Tells mutility that code is slow, and not blocked. */
    static Runnable whileSlow;

    private static int activeSite = -1;
    /** Whether visits to the other sites matter too. */
    private static boolean watching = ORIGINAL != null;
    /**
     * Null when coverage is not being recorded. Else three parts, each with a count for every mutant: visits to the
     * site of its number, times that it would have changed nothing, and times that it would have.
     */
    private static int[] visits;
    /** The length of each of those parts. */
    private static int mutants;
    private static int[] visited = new int[0];
    private static int visitedCount;

    /** Visits to the sites of all mutants so far. */
    private static long hits;

    private static long ticks;
    private static long nextCheck = ORIGINAL != null ? 0 : Long.MAX_VALUE;
    private static Limit limit = Limit.NONE;
    private static long started;
    private static long hitsAtStart;
    private static long lastSignOfLife;
    /** Whether one loop has gone on for far longer than it does without a mutant. */
    private static boolean isStuck;
    /** By loop, the most passes at one go: without a mutant, and since coverage was last drained. */
    private static Message usualPasses;
    private static final Map<Integer, Integer> MOST_PASSES = new HashMap<>();
    private static volatile boolean ranAway;

    private Switch() {}

    /** Whether the mutant that is on belongs to this site. */
    public static boolean at(int site) {
        return (site == activeSite || watching) && visit(site);
    }

    private static boolean visit(int site) {
        int[] counts = visits;
        if (counts == null || site == activeSite) {
            return isOn(site);
        }
        count(counts, site);
        return false;
    }

    private static boolean isOn(int site) {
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
            if (++ticks > nextCheck) {
                isStuck = isStuck || hits - hitsAtStart > limit.suspectVisits && !isRecursing();
                check();
            }
            return true;
        }
        return false;
    }

    /** Passes on the value of a condition that a mutant replaces with {@code constant}. */
    public static boolean same(int mutant, boolean constant, boolean value) {
        if (visits != null) {
            compared(mutant, value == constant);
        }
        return value;
    }

    /** Compares with zero as {@code left} does with {@code right}. A mutant moves that comparison's boundary. */
    public static int order(int mutant, long left, long right) {
        if (visits != null) {
            compared(mutant, left != right);
        }
        return Long.compare(left, right);
    }

    /** The same for operands that Java would promote to {@code float}. */
    public static double order(int mutant, float left, float right) {
        return order(mutant, (double) left, (double) right);
    }

    /** The same for operands that Java would promote to {@code double}. */
    public static double order(int mutant, double left, double right) {
        if (visits != null) {
            compared(mutant, left != right);
        }
        return left < right ? -1 : left > right ? 1 : left == right ? 0 : Double.NaN;
    }

    private static void compared(int mutant, boolean isSame) {
        int[] counts = visits;
        int index = mutant + (isSame ? mutants : 2 * mutants);
        if (counts != null && mutant < mutants && index < counts.length) {
            count(counts, index);
        }
    }

    private static void count(int[] counts, int index) {
        int next = counts[index] + 1;
        if (next > 1) {
            counts[index] = next;
        } else if (next == 1) {
            firstVisit(counts, index);
        }
    }

    /** Counts one pass through the loop with this number, which has made so many since it was entered. */
    public static void pass(int loop, int passes) {
        if (++ticks > nextCheck || (passes & PASSES_BETWEEN_LOOKS - 1) == 0) {
            look(loop, passes);
        }
    }

    private static void look(int loop, int passes) {
        if (visits != null) {
            notePasses(loop, passes);
        }
        if (ticks > limit.suspectTicks && !isStuck) {
            String name = Integer.toString(loop);
            long usual = usualPasses.names().contains(name) ? usualPasses.number(name) : 0;
            isStuck = passes > STUCK_FACTOR * (usual + PASSES_BETWEEN_LOOKS);
        }
        if (ticks > nextCheck) {
            check();
        }
    }

    private static synchronized void notePasses(int loop, int passes) {
        Integer most = MOST_PASSES.get(loop);
        MOST_PASSES.put(loop, Math.max(passes, most == null ? 0 : most));
    }

    /** Counts one pass through a loop that keeps no count of its own, and so may be stuck at any time. */
    public static void tick() {
        if (++ticks > nextCheck) {
            isStuck = true;
            check();
        }
    }

    /** A recursion ends by itself or overflows the stack, however often it visits the mutant. */
    private static boolean isRecursing() {
        Map<String, Integer> calls = new HashMap<>();
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getClassName().startsWith("org.junit.") || frame.getMethodName().equals("invoke")) {
                break;
            }
            if (calls.merge(frame.getClassName() + frame.getMethodName() + frame.getLineNumber(), 1, Integer::sum) > 2) {
                return true;
            }
        }
        return false;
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
            if (original != Switch.class) {
                return (IntUnaryOperator) original.getMethod("forCopy").invoke(null);
            }
        } catch (ReflectiveOperationException otherProcess) {
            return ChildVisits.ifInChild();
        }
        return ChildVisits.ifInChild();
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
        if (ORIGINAL != null) {
            ORIGINAL.applyAsInt(TICK);
            return;
        }
        long nanos = System.nanoTime() - started;
        boolean mayBeOnlySlow = !isStuck && nanos < limit.extensionNanos && ticks <= limit.extensionTicks;
        if (ranAway || !mayBeOnlySlow && (ticks > limit.certainTicks || nanos > limit.graceNanos)) {
            // Every later tick throws too, so catching the error does not keep a loop going.
            ranAway = true;
            nextCheck = 0;
            throw new Runaway();
        }
        if (mayBeOnlySlow && nanos - lastSignOfLife > NANOS_BETWEEN_SIGNS_OF_LIFE) {
            lastSignOfLife = nanos;
            whileSlow.run();
        }
        nextCheck = ticks + TICKS_BETWEEN_CLOCK_READS;
    }

    static synchronized void turnOn(int mutant, int site, int sitesToRecord) {
        id = mutant;
        activeSite = site;
        mutants = sitesToRecord;
        visits = sitesToRecord > 0 ? new int[PARTS * sitesToRecord] : null;
        watching = visits != null;
        visitedCount = 0;
    }

    static void turnOff() {
        turnOn(-1, -1, 0);
        startCounting(Limit.NONE);
    }

    /** Takes the field {@code usual_passes} of a request. */
    static void expect(Message passes) {
        usualPasses = passes;
    }

    static void startCounting(Limit next) {
        limit = next;
        ticks = 0;
        ranAway = false;
        isStuck = false;
        hitsAtStart = hits;
        lastSignOfLife = 0;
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

    /** If coverage is being recorded, adds to a segment what has happened since the last call. */
    static synchronized void drainVisits(Message segment) {
        if (visits == null) {
            return;
        }
        Map<Integer, Integer> sites = new HashMap<>();
        Map<Integer, Integer> uninfected = new HashMap<>();
        for (int i = 0; i < visitedCount; i++) {
            int index = visited[i];
            if (index < mutants) {
                sites.put(index, Math.max(visits[index], 1));
            } else if (index < 2 * mutants && visits[index + mutants] == 0) {
                uninfected.put(index - mutants, Math.max(visits[index], 1));
            }
        }
        for (; visitedCount > 0; visitedCount--) {
            visits[visited[visitedCount - 1]] = 0;
        }
        for (int site : ChildVisits.drain()) {
            sites.merge(site, 1, Integer::sum);
            segment.put("has_child_visits", true);
        }
        segment.put("visits", sites).put("uninfected", uninfected).put("most_passes", new HashMap<>(MOST_PASSES));
        MOST_PASSES.clear();
    }
}
