package mutility.runner;

/** Runs the tests of one class. Only the implementations name a test framework's types. */
interface Framework {
    /** Runs the tests of {@code type} that {@code run} wants, and tells it what happens. */
    void run(Class<?> type, ClassRun run) throws Exception;
}
