import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.experimental.categories.Categories.CategoryFilter;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

/**
 * Runs test classes through their framework's front door, up to the first failure.
 *
 * <p>The arguments are a file for the result, the frameworks, the included tags, the excluded tags and the classes. Each
 * list has one item on a line. If all tests pass, the file gets their number and the exit code is 40. Otherwise it gets
 * the failing class and the error.
 */
public final class Reference {
    private static final AtomicInteger STARTED = new AtomicInteger();
    private static String result;
    private static List<String> included;
    private static List<String> excluded;

    private Reference() {}

    public static void main(String[] args) {
        result = args[0];
        List<String> frameworks = split(args[1], "\n");
        included = split(args[2], "\n");
        excluded = split(args[3], "\n");
        List<String> classes = split(args[4], "\n");
        try {
            if (frameworks.contains("platform")) {
                OnPlatform.run(classes);
            }
            if (frameworks.contains("junit")) {
                OnJUnit.run(classes);
            }
            if (frameworks.contains("testng")) {
                OnTestNg.run(classes);
            }
        } catch (Throwable error) {
            fail("", "outside any test", error);
        }
        end(40, STARTED.toString());
    }

    private static List<String> split(String items, String separator) {
        return items.isEmpty() ? new ArrayList<>() : Arrays.asList(items.split(separator));
    }

    private static List<Class<?>> load(List<String> names) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            classes.add(Class.forName(name, false, Reference.class.getClassLoader()));
        }
        return classes;
    }

    private static void fail(String testClass, String test, Throwable error) {
        // Its message may call mutated code, which may throw or never return.
        end(41, testClass + "\n" + test + ": " + (error == null ? "failed" : error.getClass().getName()));
    }

    private static synchronized void end(int code, String text) {
        try (PrintWriter out = new PrintWriter(result, "UTF-8")) {
            out.print(text);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        Runtime.getRuntime().halt(code);
    }

    private static final class OnPlatform implements TestExecutionListener {
        static void run(List<String> classes) {
            Launcher launcher = LauncherFactory.create();
            // The first class is the likeliest to fail, and then the others need not be discovered.
            for (List<String> part : Arrays.asList(classes.subList(0, 1), classes.subList(1, classes.size()))) {
                LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
                for (String name : part) {
                    request.selectors(DiscoverySelectors.selectClass(name));
                }
                if (!included.isEmpty()) {
                    request.filters(TagFilter.includeTags(included));
                }
                if (!excluded.isEmpty()) {
                    request.filters(TagFilter.excludeTags(excluded));
                }
                launcher.execute(request.build(), new OnPlatform());
            }
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            STARTED.addAndGet(test.isTest() ? 1 : 0);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult outcome) {
            if (outcome.getStatus() == TestExecutionResult.Status.FAILED) {
                Object source = test.getSource().orElse(null);
                String testClass = source instanceof MethodSource ? ((MethodSource) source).getClassName()
                        : source instanceof ClassSource ? ((ClassSource) source).getClassName() : "";
                fail(testClass, test.getUniqueId(), outcome.getThrowable().orElse(null));
            }
        }
    }

    private static final class OnJUnit extends RunListener {
        private String testClass;

        static void run(List<String> classes) throws ClassNotFoundException {
            OnJUnit listener = new OnJUnit();
            JUnitCore core = new JUnitCore();
            core.addListener(listener);
            for (String name : classes) {
                listener.testClass = name;
                Class<?> type = Class.forName(name, false, Reference.class.getClassLoader());
                if (Modifier.isAbstract(type.getModifiers()) || !hasTests(type)) {
                    continue;
                }
                Runner runner = Request.aClass(type).getRunner();
                if (included.isEmpty() && excluded.isEmpty() || keepCategories(runner)) {
                    core.run(runner);
                }
            }
        }

        private static boolean hasTests(Class<?> type) {
            for (Method method : type.getMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class) || method.getName().equals("suite")) {
                    return true;
                }
            }
            return type.isAnnotationPresent(RunWith.class) || junit.framework.Test.class.isAssignableFrom(type);
        }

        /** Whether any test is left. */
        private static boolean keepCategories(Runner runner) throws ClassNotFoundException {
            try {
                CategoryFilter.categoryFilter(true, new HashSet<>(load(included)), true, new HashSet<>(load(excluded)))
                        .apply(runner);
                return true;
            } catch (NoTestsRemainException none) {
                return false;
            }
        }

        @Override
        public void testStarted(Description test) {
            STARTED.incrementAndGet();
        }

        @Override
        public void testFailure(Failure failure) {
            fail(testClass, failure.getTestHeader(), failure.getException());
        }
    }

    private static final class OnTestNg extends TestListenerAdapter {
        static void run(List<String> classes) throws ReflectiveOperationException {
            TestNG testng = new TestNG(false);
            testng.setVerbose(0);
            testng.setGroups(String.join(",", included));
            testng.setExcludedGroups(String.join(",", excluded));
            List<String> suites = setting("suites");
            if (suites.isEmpty()) {
                testng.setTestClasses(load(classes).toArray(new Class<?>[0]));
            } else {
                testng.setTestSuites(suites);
            }
            for (Class<?> listener : load(setting("listeners"))) {
                testng.addListener((ITestNGListener) listener.getConstructor().newInstance());
            }
            testng.addListener((ITestNGListener) new OnTestNg());
            testng.run();
        }

        /** The record of a build holds TestNG's settings as system properties. */
        private static List<String> setting(String name) {
            return split(System.getProperty("mutility.testng." + name, ""), ":");
        }

        @Override
        public void onTestStart(ITestResult test) {
            STARTED.incrementAndGet();
        }

        @Override
        public void onTestFailure(ITestResult test) {
            fail(test.getTestClass().getName(), test.getName(), test.getThrowable());
        }

        @Override
        public void onConfigurationFailure(ITestResult test) {
            onTestFailure(test);
        }
    }
}
