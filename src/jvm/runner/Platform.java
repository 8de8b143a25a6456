package mutility.runner;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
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

    /** The classes that only Vintage has tests in. */
    private static final Set<String> VINTAGE = new HashSet<>();

    private static final List<String> INCLUDED_ENGINES = engines("mutility.engine.included.");
    private static final List<String> EXCLUDED_ENGINES = engines("mutility.engine.excluded.");

    /** The one kind of error that the Platform lets out of a listener, and so the way to skip further invocations. */
    private static final class Enough extends OutOfMemoryError {
        private static final long serialVersionUID = 1L;
    }

    /** One session for all runs, since opening one searches the classpath. Null if each run needs its own. */
    private final Session session = hasOwnSessionListener() ? null : new Session();
    private final boolean configured = PlainJupiter.isConfigured();
    private final Map<Class<?>, Optional<PlainJupiter>> plain = new HashMap<>();
    /** Null without Vintage. */
    private final Framework junit4;
    private final List<String> includedTags;
    private final List<String> excludedTags;

    Platform(List<String> includedTags, List<String> excludedTags) throws ReflectiveOperationException, IOException {
        this.includedTags = includedTags;
        this.excludedTags = excludedTags;
        // It only gets tests that the tags have let through.
        junit4 = Framework.ifCompiled("JUnit4", Collections.emptyList(), Collections.emptyList());
    }

    private static List<String> engines(String prefix) {
        return System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .collect(Collectors.toList());
    }

    /** Such a listener is a fixture: it may call the mutant, and may have to clean up. */
    private static boolean hasOwnSessionListener() throws IOException {
        String service = "META-INF/services/org.junit.platform.launcher.LauncherSessionListener";
        List<URL> files = Collections.list(Thread.currentThread().getContextClassLoader().getResources(service));
        return files.stream().anyMatch(file -> file.getProtocol().equals("file"));
    }

    /** A launcher, and its session if this version of JUnit has those. */
    private static final class Session {
        Launcher launcher;
        AutoCloseable opened;

        Session() throws ReflectiveOperationException {
            try {
                Method open = LauncherFactory.class.getMethod("openSession");
                opened = (AutoCloseable) open.invoke(null);
                launcher = (Launcher) open.getReturnType().getMethod("getLauncher").invoke(opened);
            } catch (NoSuchMethodException beforeSessions) {
                launcher = LauncherFactory.create();
            }
        }
    }

    @Override
    public void run(Class<?> type, ClassRun run) throws Exception {
        Session current = session != null ? session : new Session();
        try {
            run(type, run, current.launcher);
        } finally {
            if (current != session && current.opened != null) {
                current.opened.close();
            }
        }
    }

    private void run(Class<?> type, ClassRun run, Launcher launcher) throws Exception {
        // A whole class, as in the baseline, always runs on the Platform. Named tests take a shorter way if there is one.
        Optional<PlainJupiter> shortcut = Optional.empty();
        if (run.only() != null) {
            if (junit4 != null && VINTAGE.contains(run.className)) {
                junit4.run(type, run);
            } else if (!configured) {
                shortcut = plain.computeIfAbsent(type, unseen -> Optional.ofNullable(PlainJupiter.of(unseen)));
                shortcut.ifPresent(tests -> tests.run(run));
            }
            if (!run.hasTestsLeft()) {
                return;
            }
        }
        try {
            // Stopping skips whatever cleans up after the class, and a plain class has nothing that does.
            launcher.execute(request(type, run), new Reporter(run, shortcut.isPresent()));
        } catch (Enough stopped) {
            return;
        }
    }

    private LauncherDiscoveryRequest request(Class<?> type, ClassRun run) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                // Coverage must belong to one test.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.vintage.execution.parallel.enabled", "false");
        List<DiscoverySelector> known = knownSelectors(run);
        if (known != null) {
            request.selectors(known);
        } else {
            // By name, as the build does: Quarkus has the class loaded anew by a loader of its own.
            request.selectors(DiscoverySelectors.selectClass(type.getName())).filters(new Wanted(run));
        }
        if (!INCLUDED_ENGINES.isEmpty()) {
            request.filters(EngineFilter.includeEngines(INCLUDED_ENGINES));
        }
        if (!EXCLUDED_ENGINES.isEmpty()) {
            request.filters(EngineFilter.excludeEngines(EXCLUDED_ENGINES));
        }
        if (!includedTags.isEmpty()) {
            request.filters(TagFilter.includeTags(includedTags));
        }
        if (!excludedTags.isEmpty()) {
            request.filters(TagFilter.excludeTags(excludedTags));
        }
        return request.build();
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
            return TestNames.of(((MethodSource) place).getClassName(), ((MethodSource) place).getMethodName());
        }
        return place instanceof ClassSource ? ((ClassSource) place).getClassName() : run.className;
    }

    private static final class Wanted implements PostDiscoveryFilter {
        private final ClassRun run;
        private final Map<String, List<String>> ids = new HashMap<>();

        Wanted(ClassRun run) {
            this.run = run;
            KNOWN_IDS.put(run.className, ids);
            VINTAGE.add(run.className);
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
            if (!id.startsWith("[engine:junit-vintage]") && !test.isRoot() || test.isTest() && !name.contains("#")) {
                VINTAGE.remove(run.className);
            }
            // Vintage has only this stand-in for a class whose runner could not be built.
            return FilterResult.includedIf(run.wants(name) || name.endsWith("#initializationError"));
        }
    }

    /** A test is a method or a leaf, with whatever invocations and dynamic tests appear below it. */
    private static final class Reporter implements TestExecutionListener {
        private final ClassRun run;
        private final boolean mayStop;
        private String running;

        Reporter(ClassRun run, boolean mayStop) {
            this.run = run;
            this.mayStop = mayStop;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            // Mockito's runner reports on the whole class as a test that no baseline has.
            boolean isOfClass = test.getUniqueId().contains("/[dynamic:unnecessary Mockito stubbings");
            if (running == null && !isOfClass && (test.isTest() || test.getSource().orElse(null) instanceof MethodSource)) {
                running = test.getUniqueId();
                run.testStarted(name(test.getSource(), run));
            } else if (running != null && test.isTest()) {
                run.rowStarted();
            }
        }

        /** An extension may skip a test only here, as Micronaut's does when its class loader finds no beans. */
        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            if (running == null && run.only() == null && !SwitchedOff.is(name(test.getSource(), run))) {
                run.aborted();
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                Throwable failure = result.getThrowable().orElseGet(AssertionError::new);
                // A suite fails if it is left with no tests, as it is when those that are named for it do not run.
                if (run.wants(run.className) || !failure.getClass().getSimpleName().equals("NoTestsDiscoveredException")) {
                    run.failed(failure);
                }
            } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                run.aborted();
            }
            if (test.getUniqueId().equals(running)) {
                running = null;
                run.testEnded();
            } else {
                run.rowEnded();
            }
            if (mayStop && run.satisfied() && name(test.getSource(), run).startsWith(run.className + "#")) {
                throw new Enough();
            }
        }
    }
}
