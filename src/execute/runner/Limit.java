package mutility.runner;

import java.io.IOException;

/** When a loop counts as endless: past {@code certainTicks}, or past both of the other two. */
final class Limit {
    static final Limit NONE = new Limit(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);

    final long suspectTicks;
    final long graceNanos;
    final long certainTicks;

    private Limit(long suspectTicks, long graceNanos, long certainTicks) {
        this.suspectTicks = suspectTicks;
        this.graceNanos = graceNanos;
        this.certainTicks = certainTicks;
    }

    /** For code that has run away before, and so has had its benefit of the doubt. */
    Limit withoutGrace() {
        return new Limit(suspectTicks, 0, certainTicks);
    }

    static Limit read(Channel.Message message) throws IOException {
        return new Limit(message.readLong(), message.readLong(), message.readLong());
    }
}
