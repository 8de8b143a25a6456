package mutility.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes exceptions without the parts that differ between two runs of the same failure. */
final class Failures {
    private static final int LONGEST_MESSAGE = 2000;
    private static final int MOST_CAUSES = 8;
    private static final int MOST_FRAMES = 64;

    private static final Pattern IDENTITY = Pattern.compile(
            "(?<=@)[0-9a-f]{4,8}\\b|(?<=\\$\\$Lambda)[$/]\\w+(/\\w+)?|(?<=\\$Proxy)\\d+|(?<=\\$MockitoMock\\$)\\w+|(?<=<local)\\d+");
    private static final Pattern RANDOM_NAME = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4,12}){4}|\\d{4,}");
    /** What runs tests. How it got to the test depends on which tests were asked for. */
    private static final String[] MACHINERY = {
        "java.", "jdk.", "sun.", "junit.", "org.junit.", "org.testng.", "mutility.runner."
    };
    private static final String[] GENERATED = {
        "java.lang.reflect.", "java.lang.invoke.", "jdk.internal.reflect.", "sun.reflect.", "mutility.runner."
    };

    private static String workDir = "";
    private static String tempDir = "";
    private static Pattern paths;

    private Failures() {}

    /** Paths in the scratch copies below this folder, and in the temporary folder, lose their random parts. */
    static void hide(String dir) {
        if (!dir.equals(workDir)) {
            workDir = dir;
            tempDir = System.getProperty("java.io.tmpdir", dir);
            paths = Pattern.compile("(?:" + Pattern.quote(dir) + "/[^/\\s]+|" + Pattern.quote(tempDir) + ")(\\S*)");
        }
    }

    static String steady(String text) {
        if (text.contains(workDir) || text.contains(tempDir)) {
            StringBuffer steady = new StringBuffer();
            Matcher path = paths.matcher(text);
            while (path.find()) {
                String rest = RANDOM_NAME.matcher(path.group(1)).replaceAll("*");
                path.appendReplacement(steady, Matcher.quoteReplacement("<scratch>" + rest));
            }
            text = path.appendTail(steady).toString();
        }
        boolean suspect = text.indexOf('@') >= 0 || text.indexOf('$') >= 0 || text.contains("<local");
        return suspect ? IDENTITY.matcher(text).replaceAll("*") : text;
    }

    /** JUnit 3's failure is a plain {@code Error}. */
    static boolean isAssertion(Throwable problem) {
        Class<?> type = problem.getClass();
        while (type != null && !type.getName().equals("junit.framework.AssertionFailedError")) {
            type = type.getSuperclass();
        }
        return type != null || problem instanceof AssertionError;
    }

    /** The exception and its causes. */
    static Message describe(Throwable problem) {
        List<Message> chain = new ArrayList<>();
        Message thrown = new Message().put("is_assertion", isAssertion(problem)).put("chain", chain);
        for (int depth = 0; problem != null && depth < MOST_CAUSES; depth++) {
            String message = "(unreadable)";
            List<StackTraceElement> frames = Collections.emptyList();
            Throwable cause = null;
            try {
                frames = frames(problem);
                cause = problem.getCause();
                String own = problem.getMessage();
                // Cut twice, since what is taken out differs in length.
                message = own == null ? "" : cut(steady(cut(own, 4 * LONGEST_MESSAGE)), LONGEST_MESSAGE);
            } catch (RuntimeException | Error mutatedAccessor) {
                // The exception's own methods may be the mutated code.
            }
            List<Message> calls = new ArrayList<>();
            for (StackTraceElement frame : frames) {
                calls.add(new Message()
                        .put("class", frame.getClassName())
                        .put("method", frame.getMethodName())
                        .put("file", String.valueOf(frame.getFileName()))
                        .put("line", Math.max(frame.getLineNumber(), 0)));
            }
            chain.add(new Message().put("class", problem.getClass().getName()).put("message", message).put("calls", calls));
            problem = cause;
        }
        return thrown;
    }

    private static String cut(String text, int length) {
        return text.length() > length ? text.substring(0, length) : text;
    }

    private static List<StackTraceElement> frames(Throwable problem) {
        List<StackTraceElement> all = Arrays.asList(problem.getStackTrace());
        int end = all.size();
        while (end > 0 && startsWithAny(all.get(end - 1).getClassName(), MACHINERY)) {
            end--;
        }
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : all.subList(0, end)) {
            String type = frame.getClassName();
            boolean generated = type.contains("$$") || type.contains("$Proxy") || type.contains("$MockitoMock$");
            if (!generated && !startsWithAny(type, GENERATED) && !frame.getMethodName().startsWith("access$")) {
                frames.add(frame);
            }
        }
        frames = problem instanceof StackOverflowError ? cycle(frames) : frames;
        return frames.subList(0, Math.min(frames.size(), MOST_FRAMES));
    }

    /** Where the stack overflows is chance, so only the frames that recur count, in a fixed order. */
    private static List<StackTraceElement> cycle(List<StackTraceElement> frames) {
        Map<String, StackTraceElement> recurring = new TreeMap<>();
        for (StackTraceElement frame : frames.subList(frames.size() / 2, frames.size())) {
            recurring.put(frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber(), frame);
        }
        return new ArrayList<>(recurring.values());
    }

    private static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
