package mutility.launcher;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the program for a plug-in. src/cli/plugin/mod.rs is the other side, and describes what passes between them. */
public final class Launcher {
    /** How long the program may take to end its workers and store its verdicts. */
    private static final int SECONDS_TO_STOP = 30;
    /** Starts each line of a message. Other lines are the result. */
    private static final char MARK = 1;

    private final Consumer<String> info;
    private final Consumer<String> warning;
    private final Function<List<String>, String> jars;
    private final List<String> errors = new ArrayList<>();

    /**
     * Makes a launcher for one run.
     *
     * @param info logs a line of progress
     * @param warning logs a line of a warning
     * @param jars answers a request for jars, in JSON; null for a build tool that is never asked
     */
    public Launcher(Consumer<String> info, Consumer<String> warning, Function<List<String>, String> jars) {
        this.info = info;
        this.warning = warning;
        this.jars = jars;
    }

    /**
     * Runs the program to its end. If this thread is interrupted or the JVM ends first, the program stops too.
     *
     * @param program a path, or a name on PATH
     * @param dir the folder that the build was started in
     * @param request one line of JSON
     * @return why the build must fail, if it must
     * @throws InterruptedException once the program has stopped
     */
    public Optional<String> run(String program, File dir, String request) throws InterruptedException {
        Process process;
        try {
            String path = program.contains("/") ? dir.toPath().resolve(program).toString() : program;
            process = new ProcessBuilder(path, "--plugin-protocol=1").directory(dir).redirectErrorStream(true).start();
        } catch (IOException e) {
            return Optional.of(e.getMessage() + ". Name the program in the property mutility.executable.");
        }
        CountDownLatch followed = new CountDownLatch(1);
        Thread onExit = new Thread(() -> stop(process, followed));
        Runtime.getRuntime().addShutdownHook(onExit);
        try {
            int code = follow(process, request);
            String unexplained = "mutility ended with exit code " + code + "; see the lines above";
            String reason = errors.isEmpty() ? unexplained : String.join("\n", errors);
            return code == 0 ? Optional.empty() : Optional.of(reason);
        } finally {
            followed.countDown();
            stop(process, followed);
            removeHook(onExit);
        }
    }

    private int follow(Process process, String request) throws InterruptedException {
        // Reading a pipe cannot be interrupted, and that is how Gradle cancels a task.
        BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
        new Thread(() -> read(process, lines), "mutility output").start();
        send(process, request);
        for (Optional<String> next = lines.take(); next.isPresent(); next = lines.take()) {
            String line = next.get();
            if (line.length() < 2 || line.charAt(0) != MARK) {
                System.out.println(line);
            } else {
                handle(process, line.charAt(1), line.substring(2));
            }
        }
        return process.waitFor();
    }

    private void handle(Process process, char kind, String text) {
        if (kind == 'J') {
            send(process, jars.apply(Arrays.asList(text.split(" "))));
        } else if (kind == 'E' || kind == 'H' && !errors.isEmpty()) {
            errors.add(text);
        } else {
            (kind == 'W' ? warning : info).accept(text);
        }
    }

    private static void read(Process process, BlockingQueue<Optional<String>> lines) {
        try (BufferedReader in =
                new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(Optional.of(line));
            }
        } catch (IOException e) {
            // The program was killed, which its exit code tells.
        } finally {
            lines.add(Optional.empty());
        }
    }

    private static void send(Process process, String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            // The program has ended, and its output says why.
        }
    }

    /** The end of its input tells the program to stop. It notices that too if this JVM is killed. */
    private static void stop(Process process, CountDownLatch followed) {
        try {
            process.getOutputStream().close();
            if (process.waitFor(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
                followed.await(1, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            // It has ended already.
        } finally {
            process.destroyForcibly();
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The JVM is ending, and the hook has run.
        }
    }
}
