package mutility.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What fault localization records of one segment of a {@link ClassRun}. It does nothing unless asked to. */
final class Trace {
    /** In place of an assertion's number, for a failure that ended the test. */
    static final int ESCAPED = -1;

    private static boolean on;
    private static Set<String> strict = Collections.emptySet();
    private static List<Message> thrown;
    private static boolean escaped;

    private Trace() {}

    /** Takes the field {@code tracing} of a request, which is null if nothing is to be traced. */
    static synchronized void configure(Message tracing) {
        on = tracing != null;
        if (on) {
            Failures.hide(tracing.text("work_dir"));
            Probes.reserve((int) tracing.number("probes"));
            strict = new HashSet<>(tracing.list("strict", String.class));
        }
    }

    static synchronized boolean isOn() {
        return on;
    }

    /** Starts a segment, which has no name between tests. */
    static synchronized void begin(String test) {
        if (on) {
            thrown = new ArrayList<>();
            escaped = false;
            Assertions.reset(!test.isEmpty() && !strict.contains(test));
        }
    }

    static void failed(int assertion, Throwable problem) {
        if (on) {
            // Outside the lock, since the exception's methods may be mutated code that never returns.
            Message record = Failures.describe(problem).put("caught_at", assertion == ESCAPED ? null : assertion);
            add(record, assertion == ESCAPED);
        }
    }

    private static synchronized void add(Message record, boolean escapes) {
        if (!(escapes && escaped)) {
            escaped |= escapes;
            thrown.add(record);
        }
    }

    /** Ends the segment, and adds its fields. */
    static synchronized void drain(Message segment) {
        if (on) {
            segment.put("covered", Probes.drain()).put("checked", Assertions.drain());
            segment.put("thrown", new ArrayList<>(thrown));
        }
    }
}
