package mutility.runner;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** What fault localization records of one segment of a {@link ClassRun}. It does nothing unless asked to. */
final class Trace {
    static final int COVERED = 1;
    static final int FAILED = 2;
    static final int CHECKED = 3;
    /** In place of an assertion's number, for a failure that ended the test. */
    static final int ESCAPED = -1;

    private static final byte[] NOTHING = {};

    private static boolean on;
    private static Set<String> strict = Collections.emptySet();
    private static Channel.Reply records;
    private static boolean escaped;

    private Trace() {}

    static synchronized void configure(Channel.Message request) throws IOException {
        on = request.readInt() != 0;
        if (on) {
            Failures.hide(request.readText());
            Probes.reserve(request.readInt());
            strict = new HashSet<>(request.readTexts());
        }
    }

    /** Starts a segment, which has no name between tests. */
    static synchronized void begin(String test) {
        if (on) {
            records = new Channel.Reply(0);
            escaped = false;
            Assertions.reset(!test.isEmpty() && !strict.contains(test));
        }
    }

    static void failed(int assertion, Throwable problem) {
        if (on) {
            // Outside the lock, since the exception's methods may be mutated code that never returns.
            Channel.Reply record = new Channel.Reply(0).putInt(FAILED).putInt(assertion);
            Failures.write(problem, record);
            add(record, assertion == ESCAPED);
        }
    }

    private static synchronized void add(Channel.Reply record, boolean escapes) {
        if (!(escapes && escaped)) {
            escaped |= escapes;
            records.putFields(record);
        }
    }

    /** Ends the segment. The records of two segments can be joined. */
    static synchronized byte[] drain() {
        if (!on) {
            return NOTHING;
        }
        Probes.drain(records);
        Assertions.drain(records);
        return records.fields();
    }
}
