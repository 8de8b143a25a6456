package mutility.runner;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What woven tests call, so that they go on past a failed assertion and record what each one checked.
 *
 * <p>Only the outermost assertion counts. Those inside it fail as usual, since it may expect that, and
 * their values go into its checksum.
 */
public final class Assertions {
    /** A loop that only a failed assertion would have ended must still end. */
    private static final int MOST_FAILURES = 100;

    /** One assertion statement, over all its executions in a test. */
    private static final class Checked {
        final Checksum values = new Checksum();
        volatile boolean ended;
        boolean failed;
    }

    private static final Map<Integer, Checked> CHECKED = new ConcurrentHashMap<>();
    /** The thread of the running test, or null if it must be left alone. */
    private static volatile Thread owner;
    private static Checked current;
    private static int number;
    private static int depth;
    private static int holds;
    private static int failures;

    private Assertions() {}

    public static void begin(int assertion) {
        if (inTest() && depth++ == 0) {
            number = assertion;
            current = CHECKED.get(assertion);
            if (current == null) {
                current = new Checked();
                CHECKED.put(assertion, current);
            }
        }
    }

    public static void passed() {
        if (inTest() && depth == 1) {
            current.ended = true;
        }
    }

    /** Records a failed assertion, or throws it on if the test must see it. */
    public static void failed(Error problem) {
        boolean isOurs = inTest() && depth == 1 && holds == 0 && !Switch.ranAway();
        if (!isOurs || !Failures.isAssertion(problem) || ++failures > MOST_FAILURES) {
            throw problem;
        }
        current.ended = true;
        if (!current.failed) {
            current.failed = true;
            Trace.failed(number, problem);
        }
    }

    public static void end() {
        if (inTest() && depth > 0) {
            depth--;
        }
    }

    /** Starts code that catches or expects failed assertions. */
    public static void hold() {
        if (inTest()) {
            holds++;
        }
    }

    public static void release() {
        if (inTest() && holds > 0) {
            holds--;
        }
    }

    // The arguments of assertions go through these.

    public static <T> T see(T value) { note(value); return value; }
    public static boolean see(boolean value) { note(value); return value; }
    public static byte see(byte value) { note(value); return value; }
    public static short see(short value) { note(value); return value; }
    public static char see(char value) { note(value); return value; }
    public static int see(int value) { note(value); return value; }
    public static long see(long value) { note(value); return value; }
    public static float see(float value) { note(value); return value; }
    public static double see(double value) { note(value); return value; }

    private static void note(Object value) {
        if (depth > 0 && inTest()) {
            current.values.add(value);
        }
    }

    /** A failure on another thread need not fail the test, unless the framework made that thread for it. */
    private static boolean inTest() {
        Thread thread = Thread.currentThread();
        Thread test = owner;
        return thread == test
                || test != null && (thread.getName().equals("Time-limited test") || thread.getName().startsWith("TestNG"));
    }

    static void reset(boolean lenient) {
        depth = 0;
        holds = 0;
        failures = 0;
        owner = lenient ? Thread.currentThread() : null;
    }

    /** The checksum of each assertion that has ended. */
    static Map<Integer, Long> drain() {
        Map<Integer, Long> checksums = new HashMap<>();
        owner = null;
        for (Map.Entry<Integer, Checked> entry : CHECKED.entrySet()) {
            if (entry.getValue().ended) {
                checksums.put(entry.getKey(), entry.getValue().values.sum());
            }
        }
        CHECKED.clear();
        return checksums;
    }
}
