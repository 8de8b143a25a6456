package mutility.runner;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What main code calls in place of a mutated expression, to compare it with the original. Each method has an overload for
 * each primitive type, so that the expression keeps its type.
 */
public final class Comparison {
    /** Which side of a comparison an operand is, if any. */
    private static final int LEFT = 1;
    private static final int RIGHT = 2;
    private static final int MOST_VALUES = 30;
    private static final int LONGEST_TEXT = 400;

    private static boolean wasReached;
    private static boolean differs;
    /** How many comparisons have begun and not ended. */
    private static int open;
    private static Map<String, Set<String>> operands = new HashMap<>();
    private static Long left;
    private static Long distance;

    private Comparison() {}

    /** Gives what has been seen since the last call. */
    static synchronized Message drain() {
        Message seen = new Message().put("was_reached", wasReached).put("differs", differs);
        seen.put("was_cut", open != 0).put("operands", operands).put("distance", distance);
        wasReached = false;
        differs = false;
        open = 0;
        operands = new HashMap<>();
        distance = null;
        return seen;
    }

    /** Gives the first argument of {@code compare}, and so runs before either expression can throw. */
    public static synchronized int enter() {
        return ++open;
    }

    /** Passes on the mutant's value. */
    public static synchronized <T> T compare(int entry, T value, Object original) {
        wasReached = true;
        open--;
        differs |= !areAlike(value, original);
        return value;
    }

    public static int compare(int entry, int value, Object original) {
        Comparison.<Object>compare(entry, Integer.valueOf(value), original);
        return value;
    }

    public static long compare(int entry, long value, Object original) {
        Comparison.<Object>compare(entry, Long.valueOf(value), original);
        return value;
    }

    public static float compare(int entry, float value, Object original) {
        Comparison.<Object>compare(entry, Float.valueOf(value), original);
        return value;
    }

    public static double compare(int entry, double value, Object original) {
        Comparison.<Object>compare(entry, Double.valueOf(value), original);
        return value;
    }

    public static char compare(int entry, char value, Object original) {
        Comparison.<Object>compare(entry, Character.valueOf(value), original);
        return value;
    }

    public static boolean compare(int entry, boolean value, Object original) {
        Comparison.<Object>compare(entry, Boolean.valueOf(value), original);
        return value;
    }

    /** Passes on the value of one of the original's operands. A literal has no text. */
    public static synchronized <T> T operand(int side, String text, T value) {
        if (text != null && Observer.kind(value) != null) {
            Set<String> values = operands.computeIfAbsent(text, it -> new HashSet<>());
            // A part of a secret could not be told from other text.
            if (values.size() < MOST_VALUES && String.valueOf(value).length() <= LONGEST_TEXT) {
                values.add(value instanceof String || value instanceof Character ? "\"" + value + '"' : name(value));
            }
        }
        Long number = whole(value);
        if (side == LEFT) {
            left = number;
        } else if (side == RIGHT && left != null && number != null) {
            long apart = left - number;
            if (apart != Long.MIN_VALUE && (distance == null || Math.abs(apart) < Math.abs(distance))) {
                distance = apart;
            }
        }
        return value;
    }

    public static int operand(int side, String text, int value) {
        Comparison.<Object>operand(side, text, Integer.valueOf(value));
        return value;
    }

    public static long operand(int side, String text, long value) {
        Comparison.<Object>operand(side, text, Long.valueOf(value));
        return value;
    }

    public static float operand(int side, String text, float value) {
        Comparison.<Object>operand(side, text, Float.valueOf(value));
        return value;
    }

    public static double operand(int side, String text, double value) {
        Comparison.<Object>operand(side, text, Double.valueOf(value));
        return value;
    }

    public static char operand(int side, String text, char value) {
        Comparison.<Object>operand(side, text, Character.valueOf(value));
        return value;
    }

    public static boolean operand(int side, String text, boolean value) {
        Comparison.<Object>operand(side, text, Boolean.valueOf(value));
        return value;
    }

    private static String name(Object value) {
        return value instanceof Enum ? ((Enum<?>) value).name() : String.valueOf(value);
    }

    /** Null unless the value is a whole number or a character. */
    private static Long whole(Object value) {
        if (value instanceof Character) {
            return (long) (Character) value;
        }
        boolean isWhole = value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
        return isWhole ? Long.valueOf(((Number) value).longValue()) : null;
    }

    /** The project's own {@code equals} is not asked, since it may be what is mutated. */
    private static boolean areAlike(Object one, Object other) {
        if (one == other || one == null || other == null) {
            return one == other;
        }
        if (whole(one) != null && whole(other) != null) {
            return whole(one).equals(whole(other));
        }
        if (Observer.kind(one) != null && one instanceof Number && other instanceof Number) {
            return Double.compare(((Number) one).doubleValue(), ((Number) other).doubleValue()) == 0;
        }
        return Observer.kind(one) != null && Objects.equals(one, other);
    }
}
