package mutility.runner;

/** When code counts as endless. The fields are explained in {@code request.rs}. */
final class Limit {
    static final Limit NONE = new Limit();

    /** No haste takes a limit below this, since so few passes cost nothing. */
    private static final long FEWEST = 200_000;

    long suspectTicks = Long.MAX_VALUE;
    long graceNanos = Long.MAX_VALUE;
    long certainTicks = Long.MAX_VALUE;
    long extensionNanos;
    long extensionTicks = Long.MAX_VALUE;
    long suspectVisits = Long.MAX_VALUE;
    private long haste = 1;

    /** For code that has run away before, and so has had its benefit of the doubt. */
    Limit afterRunaway() {
        Limit limit = new Limit();
        limit.suspectTicks = hastened(suspectTicks);
        limit.suspectVisits = hastened(suspectVisits);
        limit.graceNanos = 0;
        limit.extensionNanos = Long.MAX_VALUE;
        limit.extensionTicks = suspectTicks;
        return limit;
    }

    private long hastened(long count) {
        return Math.max(count / haste, Math.min(count, FEWEST));
    }

    static Limit of(Message fields) {
        Limit limit = new Limit();
        limit.suspectTicks = fields.number("suspect");
        limit.graceNanos = fields.number("grace");
        limit.certainTicks = fields.number("certain");
        limit.extensionNanos = fields.number("extension");
        limit.suspectVisits = fields.number("suspect_visits");
        limit.haste = fields.number("haste");
        return limit;
    }
}
