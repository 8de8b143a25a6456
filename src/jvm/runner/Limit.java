package mutility.runner;

/** When code counts as endless. The fields are explained in {@code request.rs}. */
final class Limit {
    static final Limit NONE = new Limit();

    long suspectTicks = Long.MAX_VALUE;
    long graceNanos = Long.MAX_VALUE;
    long certainTicks = Long.MAX_VALUE;
    long extensionNanos;
    long suspectVisits = Long.MAX_VALUE;

    /** For code that has run away before, and so has had its benefit of the doubt. */
    Limit withoutGrace() {
        Limit limit = new Limit();
        limit.suspectTicks = suspectTicks;
        limit.graceNanos = 0;
        return limit;
    }

    static Limit of(Message fields) {
        Limit limit = new Limit();
        limit.suspectTicks = fields.number("suspect");
        limit.graceNanos = fields.number("grace");
        limit.certainTicks = fields.number("certain");
        limit.extensionNanos = fields.number("extension");
        limit.suspectVisits = fields.number("suspect_visits");
        return limit;
    }
}
