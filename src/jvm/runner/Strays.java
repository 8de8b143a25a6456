package mutility.runner;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The threads that tests have started and not ended. */
final class Strays {
    /** Idle threads do no harm until there are this many. */
    private static final int MOST_THREADS = 1000;
    private static final long SETTLING_MILLIS = 10;

    private final Set<Thread> before = threads();

    private static Set<Thread> threads() {
        Thread[] all = new Thread[2 * Thread.activeCount() + 16];
        return new HashSet<>(Arrays.asList(all).subList(0, Thread.enumerate(all)));
    }

    /**
     * Whether a thread that was started since this object was made may still be at work. With a {@code project}, only
     * work in its classes counts: the pools and servers of a Spring context have threads that last as long as it does.
     */
    boolean areBusy(ProjectLoader project) {
        Set<Thread> now = threads();
        boolean busy = now.size() > MOST_THREADS;
        now.removeAll(before);
        // A pool's thread hands over its result just before it goes idle.
        for (long waited = 0; !now.isEmpty() && waited < SETTLING_MILLIS; waited++) {
            now.removeIf(thread -> project == null ? isIdle(thread) : !runsCodeOf(project, thread));
            if (!now.isEmpty()) {
                LockSupport.parkNanos(1_000_000);
            }
        }
        return busy || !now.isEmpty();
    }

    private static boolean runsCodeOf(ProjectLoader project, Thread thread) {
        return Arrays.stream(thread.getStackTrace()).anyMatch(frame -> project.defines(frame.getClassName()));
    }

    /** Ended, or waiting in one of the JDK's pools for a task that only its owner can give it. */
    private static boolean isIdle(Thread thread) {
        StackTraceElement[] frames = thread.getStackTrace();
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().contains("DelayedWorkQueue")) {
                return false;
            }
            if (frame.getClassName().equals("java.util.concurrent.ThreadPoolExecutor")) {
                return frame.getMethodName().equals("getTask");
            }
        }
        return frames.length == 0;
    }
}
