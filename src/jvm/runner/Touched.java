package mutility.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The parts of the project that tests touch, which stored verdicts depend on.
 *
 * <p>A part is a class ({@code a/B}), a method ({@code a/B.run(I)V}), a class file that was read as a
 * resource ({@code a/B.class}), a folder that may have been listed ({@code a/}), or everything
 * ({@code *}). It is reported as the FNV-1a hash of that name.
 */
public final class Touched {
    static final boolean WANTED = Boolean.getBoolean("mutility.touched");

    private static final int EVERYTHING = 0;
    /** Of a fixed size, so that a probe is one load and one test. */
    private static final boolean[] SEEN = new boolean[WANTED ? 1 << 20 : 1];
    private static final Map<Long, Integer> NUMBERS = new HashMap<>();

    private static long[] hashes = new long[0];
    private static int[] unreported = new int[0];
    private static int count;
    private static boolean blind;

    static {
        number("*");
    }

    private Touched() {}

    /** Called at the start of each of the project's methods. */
    public static void enter(int part) {
        if (!SEEN[part]) {
            first(part);
        }
    }

    private static synchronized void first(int part) {
        if (!SEEN[part]) {
            unreported[count++] = part;
            SEEN[part] = true;
        }
    }

    /** What a probe for this part passes to {@link #enter}. */
    static synchronized int number(String name) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash ^ name.charAt(i)) * 0x100000001b3L;
        }
        Integer known = NUMBERS.get(hash);
        int next = NUMBERS.size();
        if (known != null || next == SEEN.length) {
            return known != null ? known : EVERYTHING;
        }
        if (next == hashes.length) {
            unreported = Arrays.copyOf(unreported, 2 * next + 64);
            hashes = Arrays.copyOf(hashes, unreported.length);
        }
        hashes[next] = hash;
        NUMBERS.put(hash, next);
        return next;
    }

    /** Records a part that has no probe. */
    static void note(String name) {
        if (WANTED) {
            enter(number(name));
        }
    }

    /** From now on code without probes may run, so every test counts as touching everything. */
    static synchronized void goBlind() {
        blind = true;
    }

    /** The hashes of what was touched since the last call. */
    static synchronized List<Long> drain() {
        if (blind && WANTED) {
            enter(EVERYTHING);
        }
        List<Long> parts = new ArrayList<>(count);
        for (; count > 0; count--) {
            parts.add(hashes[unreported[count - 1]]);
            SEEN[unreported[count - 1]] = false;
        }
        return parts;
    }
}
