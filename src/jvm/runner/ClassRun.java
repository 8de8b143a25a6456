package mutility.runner;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * One request to run tests of one class, and its reporting.
 *
 * <p>Time is cut into segments: one for each test, and unnamed ones between them for discovery and
 * for class-level set-up and tear-down. Each is announced before it starts, so that a crash or a
 * hang is blamed on the right test, and reported with the next announcement. A quiet run holds its
 * announcements back for a moment, since sending one costs more than many a test.
 *
 * <p>When tracing, each row of a parameterized or dynamic test has a segment of its own, with its number.
 */
final class ClassRun {
    /** From best to worst. */
    private enum Outcome {
        PASSED,
        FAILED,
        RAN_AWAY,
        OUT_OF_MEMORY
    }

    /** What the present segment is of its test. */
    private enum Part {
        /** All of it, or a row that the framework starts as a test. Those are numbered from 0, as JUnit 4 does. */
        WHOLE,
        /** A row inside it. Those are numbered from 1, as Jupiter does. */
        ROW,
        BETWEEN_ROWS
    }

    /** Each segment has a limit of its own, so an endless stream of rows would never be stopped. */
    private static final int MOST_ROWS = 1000;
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
    private final Map<String, Integer> lastRows = new HashMap<>();
    private final boolean onlyNamed;
    private final boolean stopAtFailure;
    private final boolean quiet;
    private final Limit otherLimit;

    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    /** Whether a framework has run a test under a class loader of its own. */
    boolean hadOtherLoader;
    /** Is told before each test, with true, and after it. */
    Consumer<Boolean> betweenTests = isBeforeOne -> {};
    private long lastSent = System.nanoTime();
    private String current = BETWEEN_TESTS;
    private Part part = Part.WHOLE;
    private long started;
    private int initializers;
    private Outcome outcome;
    /** The fields of the present segment that are known before its end. */
    private Message segment;
    private String failure;
    private int failures;
    private boolean anyFailure;
    private boolean anyRunaway;

    ClassRun(Channel channel, Message run) {
        this.channel = channel;
        className = run.text("class");
        onlyNamed = run.flag("only_named");
        stopAtFailure = run.flag("stop_at_failure");
        quiet = run.flag("quiet");
        anyRunaway = run.flag("has_run_away");
        otherLimit = Limit.of(run.message("other_limit"));
        for (String test : run.message("named").names()) {
            named.put(test, Limit.of(run.message("named").message(test)));
        }
        Switch.expect(run.message("usual_passes"));
        Trace.configure(run.message("tracing"));
        Observer.configure(run.message("variation"));
        begin(BETWEEN_TESTS);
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
        lastRows.remove(test);
        part = Part.BETWEEN_ROWS;
    }

    /** Whether the rest of the tests may be skipped. */
    synchronized boolean satisfied() {
        return stopAtFailure && anyFailure;
    }

    synchronized void testStarted(String test) {
        end(false);
        betweenTests.accept(current.equals(BETWEEN_TESTS));
        begun.add(test);
        hadOtherLoader |= Thread.currentThread().getContextClassLoader() != loader;
        Message announcement = new Message().put("test", test).as("started");
        if (quiet && System.nanoTime() - lastSent < QUIET_NANOS) {
            channel.queue(announcement);
        } else {
            channel.send(announcement);
            lastSent = System.nanoTime();
        }
        begin(test);
    }

    synchronized void rowStarted() {
        if (Trace.isOn() && lastRows.getOrDefault(current, 0) < MOST_ROWS) {
            part = Part.BETWEEN_ROWS;
            testStarted(current);
            part = Part.ROW;
        }
    }

    synchronized void rowEnded() {
        if (part == Part.ROW) {
            testStarted(current);
            part = Part.BETWEEN_ROWS;
        }
    }

    synchronized void testEnded() {
        end(false);
        betweenTests.accept(false);
        begin(BETWEEN_TESTS);
    }

    /** Records a failure of the running test, or of the class if none is running. */
    synchronized void failed(Throwable problem) {
        Trace.failed(Trace.ESCAPED, problem);
        anyFailure = true;
        if (isCausedBy(OutOfMemoryError.class, problem)) {
            outcome = Outcome.OUT_OF_MEMORY;
        } else if (outcome == Outcome.PASSED) {
            outcome = Outcome.FAILED;
        }
        if (failures++ == 0) {
            failure = describe(problem);
            segment.put("exception", problem.getClass().getName());
            segment.put("was_stopped", problem instanceof Switch.Runaway);
        }
    }

    /** Records that an assumption or a condition of the running test, or of the class, does not hold. */
    synchronized void aborted() {
        segment.put("was_aborted", true);
    }

    /** Reports the last segment. */
    synchronized void finish() {
        end(true);
    }

    private void begin(String test) {
        Trace.begin(test);
        current = test;
        part = Part.WHOLE;
        outcome = Outcome.PASSED;
        segment = new Message();
        failure = "";
        failures = 0;
        Limit limit = named.getOrDefault(test, otherLimit);
        Switch.startCounting(anyRunaway ? limit.afterRunaway() : limit);
        initializers = Statics.STARTED.get();
        started = System.nanoTime();
    }

    private void end(boolean isLast) {
        long nanos = System.nanoTime() - started;
        if (Switch.ranAway()) {
            outcome = Outcome.RAN_AWAY;
            anyFailure = true;
            anyRunaway = true;
        }
        if (outcome != Outcome.PASSED) {
            segment.put("outcome", outcome);
            segment.put("failure", failures > 1 ? failure + " (and " + (failures - 1) + " more)" : failure);
        }
        segment.put("duration", Math.max(nanos, 0)).put("ticks", Switch.ticks());
        if (initializers != Statics.STARTED.get()) {
            segment.put("ran_initializer", true);
        }
        Switch.drainVisits(segment);
        Trace.drain(segment);
        if (Trace.isOn() && part != Part.BETWEEN_ROWS && !current.equals(BETWEEN_TESTS)) {
            int row = lastRows.getOrDefault(current, part == Part.ROW ? 0 : -1) + 1;
            lastRows.put(current, row);
            segment.put("row", row);
        }
        Observer.drain(segment);
        segment.put("missed_classes", MissedClasses.drain());
        if (isLast || !onlyNamed) {
            segment.put("touched", Touched.drain());
        }
        channel.queue(new Message().put("test", current).put("segment", segment).as("ended"));
    }

    private static boolean isCausedBy(Class<? extends Throwable> kind, Throwable problem) {
        for (int depth = 0; problem != null && depth < DEEPEST_CAUSE; depth++, problem = problem.getCause()) {
            if (kind.isInstance(problem)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a class was not found, unless the project's own loader cannot find it either. */
    private boolean missesClass(Throwable problem) {
        for (int depth = 0; problem != null && depth < DEEPEST_CAUSE; depth++, problem = problem.getCause()) {
            if (problem instanceof ClassNotFoundException && !isNowhere(String.valueOf(problem.getMessage()))) {
                return true;
            }
        }
        return false;
    }

    private boolean isNowhere(String name) {
        try {
            Class.forName(name, false, loader);
            return false;
        } catch (ClassNotFoundException | LinkageError missing) {
            // Some loaders say more than the name.
            return name.matches("[\\w.$]+") && !name.equals("null");
        }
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
            // A library may pass it on as a cause, or only quote it.
            boolean isQuoted = message != null && message.contains(ClassNotFoundException.class.getSimpleName());
            segment.put("misses_class", isQuoted || missesClass(problem));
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
