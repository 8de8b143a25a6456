package mutility.runner;

/** When code counts as endless. The fields are explained in {@code request.rs}. */
final class Limit {
    static final Limit NONE = new Limit(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, 0);

    final long suspectTicks;
    final long graceNanos;
    final long certainTicks;
    final long extensionNanos;

    private Limit(long suspectTicks, long graceNanos, long certainTicks, long extensionNanos) {
        this.suspectTicks = suspectTicks;
        this.graceNanos = graceNanos;
        this.certainTicks = certainTicks;
        this.extensionNanos = extensionNanos;
    }

    /** For code that has run away before, and so has had its benefit of the doubt. */
    Limit withoutGrace() {
        return new Limit(suspectTicks, 0, certainTicks, 0);
    }

    static Limit of(Message fields) {
        return new Limit(
                fields.number("suspect"), fields.number("grace"), fields.number("certain"), fields.number("extension"));
    }
}
