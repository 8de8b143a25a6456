package mutility.runner;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.IMethodSelector;
import org.testng.IMethodSelectorContext;
import org.testng.ISuite;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlMethodSelector;
import org.testng.xml.XmlPackage;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/**
 * Runs a TestNG class within the build's suite, cut down to that class and the classes that it needs:
 * those with set-up for the whole suite, and those with tests that it depends on.
 */
final class TestNg implements Framework {
    private static final List<String> TESTS = Arrays.asList("Test", "Factory");
    private static final List<String> SHARED_SET_UP =
            Arrays.asList("BeforeSuite", "AfterSuite", "BeforeTest", "AfterTest", "BeforeGroups", "AfterGroups");

    private final List<String> includedGroups;
    private final List<String> excludedGroups;
    /** For the classes that are not TestNG's, or null. */
    private final Framework junit;

    TestNg(List<String> includedGroups, List<String> excludedGroups) throws ReflectiveOperationException {
        this.includedGroups = includedGroups;
        this.excludedGroups = excludedGroups;
        junit = junit(includedGroups, excludedGroups);
    }

    /** Only the classes for the JUnit that the build runs are compiled with this one. */
    private static Framework junit(List<String> included, List<String> excluded) throws ReflectiveOperationException {
        for (String name : Arrays.asList("Platform", "JUnit4", "JUnit3")) {
            Framework junit = Framework.ifCompiled(name, included, excluded);
            if (junit != null) {
                return junit;
            }
        }
        return null;
    }

    @Override
    public void run(Class<?> type, ClassRun run) throws Exception {
        if (marked(type, TESTS).isEmpty()) {
            if (junit != null) {
                junit.run(type, run);
            }
            return;
        }
        Wanted wanted = new Wanted(type, run);
        // The listener for altering suites came only with TestNG 6.9.
        TestNG testng = new TestNG(false) {
            @Override
            public List<ISuite> runSuitesLocally() {
                wanted.alter(m_suites);
                return super.runSuitesLocally();
            }
        };
        testng.setVerbose(0);
        if (!hasExpression()) {
            testng.setGroups(String.join(",", includedGroups));
            testng.setExcludedGroups(String.join(",", excludedGroups));
        }
        if (!setting("suites").isEmpty()) {
            testng.setTestSuites(setting("suites"));
        } else if (needsFactory(type)) {
            return;
        } else {
            testng.setXmlSuites(new ArrayList<>(Collections.singleton(suite(type))));
        }
        for (String name : setting("listeners")) {
            Object listener = Class.forName(name, true, type.getClassLoader()).getConstructor().newInstance();
            testng.addListener((ITestNGListener) listener);
        }
        testng.addListener((ITestNGListener) wanted);
        testng.addListener((ITestNGListener) new Reporter(run));
        testng.run();
    }

    private static List<String> setting(String name) {
        List<String> items = new ArrayList<>(Arrays.asList(System.getProperty("mutility.testng." + name, "").split(":")));
        items.removeIf(String::isEmpty);
        return items;
    }

    /** Surefire reads groups as an expression, except that it hands them to TestNG as they are for suite files. */
    private boolean hasExpression() {
        return setting("suites").isEmpty()
                && (GroupExpression.hasOperator(includedGroups) || GroupExpression.hasOperator(excludedGroups));
    }

    /** The suite that a build tool makes when it has no file for one. */
    private XmlSuite suite(Class<?> type) throws ClassNotFoundException {
        XmlSuite suite = new XmlSuite();
        XmlTest test = new XmlTest(suite);
        test.setName("mutility");
        if (hasExpression()) {
            GroupSelector.included = includedGroups;
            GroupSelector.excluded = excludedGroups;
            XmlMethodSelector selector = new XmlMethodSelector();
            selector.setName(GroupSelector.class.getName());
            selector.setPriority(GroupSelector.PRIORITY);
            test.setMethodSelectors(new ArrayList<>(Collections.singleton(selector)));
        } else {
            test.setIncludedGroups(new ArrayList<>(includedGroups));
            test.setExcludedGroups(new ArrayList<>(excludedGroups));
        }
        test.getXmlClasses().add(new XmlClass(type));
        for (String name : setting("companions")) {
            if (!name.equals(type.getName())) {
                test.getXmlClasses().add(new XmlClass(Class.forName(name, false, type.getClassLoader())));
            }
        }
        return suite;
    }

    /** Whether only another class can make its instances, and so runs its tests. */
    private static boolean needsFactory(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 || constructor.getAnnotations().length > 0) {
                return false;
            }
        }
        return marked(type, Arrays.asList("Factory", "Guice", "ObjectFactory")).isEmpty();
    }

    /** The class itself, and the members that it has or inherits, that bear one of TestNG's annotations. */
    private static List<AnnotatedElement> marked(Class<?> type, List<String> annotations) {
        List<AnnotatedElement> elements = new ArrayList<>(Arrays.asList(type.getMethods()));
        elements.addAll(Arrays.asList(type.getDeclaredConstructors()));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            elements.add(owner);
            elements.addAll(Arrays.asList(owner.getDeclaredMethods()));
        }
        elements.removeIf(element -> Arrays.stream(element.getAnnotations())
                .map(annotation -> annotation.annotationType().getName().replace("org.testng.annotations.", ""))
                .noneMatch(annotations::contains));
        return elements;
    }

    private static String name(ITestNGMethod method) {
        return TestNames.of(method.getTestClass().getName(), method.getMethodName());
    }

    /** Chooses tests and set-up methods by an expression. TestNG makes it by name, so its settings are static. */
    public static final class GroupSelector implements IMethodSelector {
        /** Of several selectors, the one with the highest priority decides. */
        static final int PRIORITY = 1000;
        private static final long serialVersionUID = 1L;

        static List<String> included;
        static List<String> excluded;

        @Override
        public boolean includeMethod(IMethodSelectorContext context, ITestNGMethod method, boolean isTest) {
            return GroupExpression.chooses(included, excluded, wanted -> isIn(method, wanted));
        }

        private static boolean isIn(ITestNGMethod method, String group) {
            try {
                return Wanted.matches(new String[] {group}, method.getGroups());
            } catch (PatternSyntaxException onlyAName) {
                return Arrays.asList(method.getGroups()).contains(group);
            }
        }

        @Override
        public void setTestMethods(List<ITestNGMethod> methods) {}
    }

    /** Cuts the suite down, first to classes and then to methods. */
    private static final class Wanted implements IMethodInterceptor {
        private final Class<?> type;
        private final ClassRun run;
        private final Set<String> companions = new HashSet<>();

        Wanted(Class<?> type, ClassRun run) {
            this.type = type;
            this.run = run;
        }

        void alter(List<XmlSuite> suites) {
            for (XmlSuite suite : suites) {
                alter(suite.getChildSuites());
                // Coverage must belong to one test.
                makeSerial(suite);
                suite.setDataProviderThreadCount(1);
                boolean inSuite = false;
                for (XmlTest test : suite.getTests()) {
                    makeSerial(test);
                    unpack(test, suite.getXmlPackages());
                    inSuite |= holdsType(test);
                }
                suite.setXmlPackages(new ArrayList<>());
                for (XmlTest test : suite.getTests()) {
                    boolean inTest = holdsType(test);
                    List<String> setUp = SHARED_SET_UP.subList(0, inTest ? SHARED_SET_UP.size() : inSuite ? 2 : 0);
                    test.getXmlClasses().removeIf(other -> !isNeeded(other.getSupportClass(), setUp, inTest));
                }
            }
        }

        /** The mode is a string before TestNG 6.9, and an enum from then on. */
        private static void makeSerial(Object suiteOrTest) {
            for (Method setter : suiteOrTest.getClass().getMethods()) {
                if (setter.getName().equals("setParallel")) {
                    Class<?> mode = setter.getParameterTypes()[0];
                    try {
                        setter.invoke(suiteOrTest, mode.isEnum() ? mode.getField("NONE").get(null) : "false");
                    } catch (ReflectiveOperationException unknown) {
                        throw new IllegalStateException("cannot turn off TestNG's parallel mode", unknown);
                    }
                }
            }
        }

        private boolean holdsType(XmlTest test) {
            return test.getXmlClasses().stream().anyMatch(own -> own.getName().equals(type.getName()));
        }

        /** Replaces the test's packages with their classes. */
        private static void unpack(XmlTest test, List<XmlPackage> shared) {
            List<XmlPackage> packages = new ArrayList<>(shared);
            packages.addAll(test.getXmlPackages());
            List<XmlClass> classes = new ArrayList<>(test.getXmlClasses());
            packages.forEach(each -> classes.addAll(each.getXmlClasses()));
            test.setXmlPackages(new ArrayList<>());
            test.setXmlClasses(classes);
        }

        private boolean isNeeded(Class<?> other, List<String> setUp, boolean inTest) {
            if (other == type) {
                return true;
            }
            List<AnnotatedElement> foreignSetUp = marked(other, setUp);
            foreignSetUp.removeAll(marked(type, setUp));
            boolean needed = !foreignSetUp.isEmpty()
                    || inTest && hasDependentTest() && !marked(other, TESTS).isEmpty();
            if (needed) {
                companions.add(other.getName());
            }
            return needed;
        }

        private boolean hasDependentTest() {
            return marked(type, TESTS).stream()
                    .map(element -> element.getAnnotation(Test.class))
                    .anyMatch(test -> test != null && TestNgCoupling.isDependent(test));
        }

        @Override
        public List<IMethodInstance> intercept(List<IMethodInstance> methods, ITestContext context) {
            List<ITestNGMethod> chosen = new ArrayList<>();
            for (IMethodInstance each : methods) {
                ITestNGMethod method = each.getMethod();
                if (!companions.contains(method.getTestClass().getName()) && run.wants(name(method))) {
                    chosen.add(method);
                }
            }
            for (int next = 0; next < chosen.size(); next++) {
                for (IMethodInstance each : methods) {
                    if (dependsOn(chosen.get(next), each.getMethod()) && !chosen.contains(each.getMethod())) {
                        chosen.add(each.getMethod());
                    }
                }
            }
            List<IMethodInstance> kept = new ArrayList<>(methods);
            kept.removeIf(each -> !chosen.contains(each.getMethod()));
            return kept;
        }

        private static boolean dependsOn(ITestNGMethod method, ITestNGMethod other) {
            String[] names = {
                other.getRealClass().getName() + "." + other.getMethodName(),
                other.getConstructorOrMethod().getDeclaringClass().getName() + "." + other.getMethodName(),
            };
            return matches(method.getGroupsDependedUpon(), other.getGroups())
                    || matches(method.getMethodsDependedUpon(), names);
        }

        private static boolean matches(String[] patterns, String[] names) {
            return Arrays.stream(patterns).anyMatch(pattern ->
                    Arrays.stream(names).anyMatch(name -> name.equals(pattern) || Pattern.matches(pattern, name)));
        }
    }

    /** A skipped test is no failure, as in the build; what made TestNG skip it may be one. */
    private static final class Reporter extends TestListenerAdapter {
        private final ClassRun run;

        Reporter(ClassRun run) {
            this.run = run;
        }

        @Override
        public void onTestStart(ITestResult test) {
            run.testStarted(name(test.getMethod()));
        }

        @Override
        public void onTestSuccess(ITestResult test) {
            run.testEnded();
        }

        @Override
        public void onTestFailedButWithinSuccessPercentage(ITestResult test) {
            run.testEnded();
        }

        @Override
        public void onTestSkipped(ITestResult test) {
            run.aborted();
            run.testEnded();
        }

        @Override
        public void onTestFailure(ITestResult test) {
            onConfigurationFailure(test);
            run.testEnded();
        }

        @Override
        public void onConfigurationFailure(ITestResult result) {
            run.failed(result.getThrowable() == null ? new AssertionError() : result.getThrowable());
        }
    }
}
