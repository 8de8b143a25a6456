package mutility.runner;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform: JUnit 5 and 6, and whatever other engines the project has. */
final class Platform implements Framework {
    /**
     * For each class, the unique ids of its tests by name, which spare a discovery of the whole class.
     * They do not depend on the class loader. Only Jupiter's are stable enough to keep.
     */
    private static final Map<String, Map<String, List<String>>> KNOWN_IDS = new HashMap<>();

    private final Launcher launcher = launcher();
    private final List<String> includedTags;
    private final List<String> excludedTags;

    Platform(List<String> includedTags, List<String> excludedTags) {
        this.includedTags = includedTags;
        this.excludedTags = excludedTags;
    }

    /** One session for all runs, since opening one searches the classpath for engines and listeners. */
    private static Launcher launcher() {
        try {
            Method open = LauncherFactory.class.getMethod("openSession");
            return (Launcher) open.getReturnType().getMethod("getLauncher").invoke(open.invoke(null));
        } catch (ReflectiveOperationException beforeSessions) {
            return LauncherFactory.create();
        }
    }

    @Override
    public void run(Class<?> type, ClassRun run) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                // Coverage must belong to one test.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.vintage.execution.parallel.enabled", "false");
        List<DiscoverySelector> known = knownSelectors(run);
        if (known != null) {
            request.selectors(known);
        } else {
            request.selectors(DiscoverySelectors.selectClass(type)).filters(new Wanted(run));
        }
        if (!includedTags.isEmpty()) {
            request.filters(TagFilter.includeTags(includedTags));
        }
        if (!excludedTags.isEmpty()) {
            request.filters(TagFilter.excludeTags(excludedTags));
        }
        launcher.execute(request.build(), new Reporter(run));
    }

    private static List<DiscoverySelector> knownSelectors(ClassRun run) {
        Map<String, List<String>> ids = KNOWN_IDS.get(run.className);
        if (ids == null || run.only() == null || !ids.keySet().containsAll(run.only())) {
            return null;
        }
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String test : run.only()) {
            for (String id : ids.get(test)) {
                selectors.add(DiscoverySelectors.selectUniqueId(id));
            }
        }
        return selectors;
    }

    private static String name(Optional<TestSource> source, ClassRun run) {
        TestSource place = source.orElse(null);
        if (place instanceof MethodSource) {
            return ClassRun.testName(((MethodSource) place).getClassName(), ((MethodSource) place).getMethodName());
        }
        return place instanceof ClassSource ? ((ClassSource) place).getClassName() : run.className;
    }

    private static final class Wanted implements PostDiscoveryFilter {
        private final ClassRun run;
        private final Map<String, List<String>> ids = new HashMap<>();

        Wanted(ClassRun run) {
            this.run = run;
            KNOWN_IDS.put(run.className, ids);
        }

        @Override
        public FilterResult apply(TestDescriptor test) {
            if (!test.getChildren().isEmpty()) {
                return FilterResult.included("a container");
            }
            String name = name(test.getSource(), run);
            String id = test.getUniqueId().toString();
            if (id.startsWith("[engine:junit-jupiter]/") && !id.contains("class-template:")) {
                ids.computeIfAbsent(name, unseen -> new ArrayList<>()).add(id);
            }
            // Vintage has only this stand-in for a class whose runner could not be built.
            return FilterResult.includedIf(run.wants(name) || name.endsWith("#initializationError"));
        }
    }

    /** A test is a method or a leaf, with whatever invocations and dynamic tests appear below it. */
    private static final class Reporter implements TestExecutionListener {
        private final ClassRun run;
        private String running;

        Reporter(ClassRun run) {
            this.run = run;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (running == null && (test.isTest() || test.getSource().orElse(null) instanceof MethodSource)) {
                running = test.getUniqueId();
                run.testStarted(name(test.getSource(), run));
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                run.failed(result.getThrowable().orElseGet(AssertionError::new));
            }
            if (test.getUniqueId().equals(running)) {
                running = null;
                run.testEnded();
            }
        }
    }
}
