package mutility.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What code with statement probes calls. */
public final class Probes {
    private static boolean[] seen = new boolean[0];
    private static int[] order = new int[64];
    private static int count;

    private Probes() {}

    /** Notes that a statement is about to be executed. */
    public static boolean hit(int statement) {
        // A copy of this class in a test's own class loader has room for none.
        if (statement < seen.length && !seen[statement]) {
            first(statement);
        }
        // So that a test that fails by looping is stopped with its coverage intact.
        Switch.tick();
        return true;
    }

    // Where no statement can stand, an argument goes through these with a probe before it.

    public static <T> T after(boolean hit, T value) { return value; }
    public static boolean after(boolean hit, boolean value) { return value; }
    public static byte after(boolean hit, byte value) { return value; }
    public static short after(boolean hit, short value) { return value; }
    public static char after(boolean hit, char value) { return value; }
    public static int after(boolean hit, int value) { return value; }
    public static long after(boolean hit, long value) { return value; }
    public static float after(boolean hit, float value) { return value; }
    public static double after(boolean hit, double value) { return value; }

    private static synchronized void first(int statement) {
        if (!seen[statement]) {
            if (count == order.length) {
                order = Arrays.copyOf(order, 2 * count);
            }
            order[count++] = statement;
            seen[statement] = true;
        }
    }

    static synchronized void reserve(int probes) {
        if (probes > seen.length) {
            seen = Arrays.copyOf(seen, probes);
        }
    }

    static synchronized List<Integer> drain() {
        List<Integer> statements = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            statements.add(order[i]);
            seen[order[i]] = false;
        }
        count = 0;
        return statements;
    }
}
