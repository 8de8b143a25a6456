package mutility.runner;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One request to run tests of one class, and its reporting.
 *
 * <p>Time is cut into segments: one for each test, and unnamed ones between them for discovery and
 * for class-level set-up and tear-down. Each is announced before it starts, so that a crash or a
 * hang is blamed on the right test, and reported with the next announcement. A quiet run holds its
 * announcements back for a moment, since sending one costs more than many a test.
 */
final class ClassRun {
    private static final int STARTED = 2;
    private static final int ENDED = 3;

    private static final int PASSED = 0;
    private static final int FAILED = 1;
    private static final int RAN_AWAY = 2;
    private static final int OUT_OF_MEMORY = 3;

    private static final long QUIET_NANOS = 20_000_000;
    private static final String BETWEEN_TESTS = "";
    private static final int LONGEST_MESSAGE = 300;
    private static final int DEEPEST_CAUSE = 20;
    /** Parts of a message that differ between two runs of the same failure. */
    private static final Pattern IDENTITY = Pattern.compile("@\\p{XDigit}{4,}|0x\\p{XDigit}{8,}|\\$\\$Lambda\\$\\d+");

    final String className;
    private final Channel channel;
    private final Map<String, Limit> named = new LinkedHashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final boolean onlyNamed;
    private final boolean stopAtFailure;
    private final boolean quiet;
    private final Limit otherLimit;

    private long lastSent = System.nanoTime();
    private String current = BETWEEN_TESTS;
    private long started;
    private int outcome;
    private String failure;
    private int failures;
    private boolean anyFailure;
    private boolean anyRunaway;

    ClassRun(Channel channel, Channel.Message request) throws IOException {
        this.channel = channel;
        className = request.readText();
        onlyNamed = request.readInt() != 0;
        stopAtFailure = request.readInt() != 0;
        quiet = request.readInt() != 0;
        otherLimit = Limit.read(request);
        for (int left = request.readInt(); left > 0; left--) {
            named.put(request.readText(), Limit.read(request));
        }
        Trace.configure(request);
        begin(BETWEEN_TESTS);
    }

    /** A test's name, the same for all invocations of a parameterized method. */
    static String testName(String className, String methodName) {
        if (methodName == null) {
            return className;
        }
        int end = 0;
        while (end < methodName.length() && methodName.charAt(end) != '[' && methodName.charAt(end) != '(') {
            end++;
        }
        return end == 0 ? className : className + "#" + methodName.substring(0, end).trim();
    }

    boolean wants(String test) {
        return named.containsKey(test) == onlyNamed && MethodFilter.allows(className, test);
    }

    /** The only tests to run, in the order asked for, or null if any other may be wanted. */
    Set<String> only() {
        return onlyNamed ? named.keySet() : null;
    }

    /** Takes the tests that have run out of {@link #only}, and says whether there is more to do. */
    synchronized boolean hasTestsLeft() {
        named.keySet().removeAll(begun);
        return !named.isEmpty() && !satisfied();
    }

    /** The other classes whose tests have run, such as the members of a suite. */
    synchronized Set<Class<?>> otherClasses(ClassLoader loader) {
        Set<Class<?>> classes = new HashSet<>();
        for (String test : begun) {
            try {
                String owner = test.split("#", 2)[0];
                if (!owner.equals(className)) {
                    classes.add(Class.forName(owner, false, loader));
                }
            } catch (ClassNotFoundException | LinkageError notAClass) {
                // A runner may name its tests as it likes.
                continue;
            }
        }
        return classes;
    }

    /** Lets a test that has been started be run again from its beginning. */
    synchronized void putOff(String test) {
        begun.remove(test);
    }

    /** Whether the rest of the tests may be skipped. */
    synchronized boolean satisfied() {
        return stopAtFailure && anyFailure;
    }

    synchronized void testStarted(String test) {
        end();
        begun.add(test);
        Channel.Reply announcement = new Channel.Reply(STARTED).putText(test);
        if (quiet && System.nanoTime() - lastSent < QUIET_NANOS) {
            channel.queue(announcement);
        } else {
            channel.send(announcement);
            lastSent = System.nanoTime();
        }
        begin(test);
    }

    synchronized void testEnded() {
        end();
        begin(BETWEEN_TESTS);
    }

    /** Records a failure of the running test, or of the class if none is running. */
    synchronized void failed(Throwable problem) {
        Trace.failed(Trace.ESCAPED, problem);
        anyFailure = true;
        if (isCausedBy(OutOfMemoryError.class, problem)) {
            outcome = OUT_OF_MEMORY;
        } else if (outcome == PASSED) {
            outcome = FAILED;
        }
        if (failures++ == 0) {
            failure = describe(problem);
        }
    }

    /** Reports the last segment. */
    synchronized void finish() {
        end();
        Touched.report(channel, BETWEEN_TESTS);
    }

    private void begin(String test) {
        Trace.begin(test);
        current = test;
        outcome = PASSED;
        failure = "";
        failures = 0;
        Limit limit = named.getOrDefault(test, otherLimit);
        Switch.startCounting(anyRunaway ? limit.withoutGrace() : limit);
        started = System.nanoTime();
    }

    private void end() {
        long nanos = System.nanoTime() - started;
        if (Switch.ranAway()) {
            outcome = RAN_AWAY;
            anyFailure = true;
            anyRunaway = true;
        }
        Channel.Reply reply = new Channel.Reply(ENDED).putText(current).putInt(outcome);
        reply.putText(failures > 1 ? failure + " (and " + (failures - 1) + " more)" : failure);
        reply.putLong(nanos).putLong(Switch.ticks()).putBlob(Trace.drain());
        for (int value : Switch.drainVisits()) {
            reply.putInt(value);
        }
        channel.queue(reply);
        if (!onlyNamed) {
            Touched.report(channel, current);
        }
    }

    private static boolean isCausedBy(Class<? extends Throwable> kind, Throwable problem) {
        for (int depth = 0; problem != null && depth < DEEPEST_CAUSE; depth++, problem = problem.getCause()) {
            if (kind.isInstance(problem)) {
                return true;
            }
        }
        return false;
    }

    private static String cut(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }

    /** The type, the message and the line of the test, which together tell failures apart. */
    private String describe(Throwable problem) {
        StringBuilder text = new StringBuilder(problem.getClass().getName());
        try {
            // A failed initializer has no message of its own.
            boolean wraps = problem instanceof ExceptionInInitializerError && problem.getCause() != null;
            String message = wraps ? problem.getCause().toString() : problem.getMessage();
            if (message != null) {
                // Cut again afterwards, since identities differ in length too.
                message = IDENTITY.matcher(cut(message, 2 * LONGEST_MESSAGE)).replaceAll("@");
                text.append(": ").append(cut(message, LONGEST_MESSAGE));
            }
            // This may be the fault of our class loader, which mutility has to rule out.
            if (isCausedBy(ClassNotFoundException.class, problem.getCause())) {
                text.append(" (ClassNotFoundException)");
            }
            for (StackTraceElement frame : problem.getStackTrace()) {
                if (frame.getClassName().startsWith(className)) {
                    text.append(" at ").append(frame.getFileName()).append(':').append(frame.getLineNumber());
                    break;
                }
            }
        } catch (RuntimeException | Error mutatedAccessor) {
            // The exception's own methods may be the mutated code.
            text.append(" (unreadable)");
        }
        return text.toString();
    }
}
