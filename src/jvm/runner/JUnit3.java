package mutility.runner;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** Runs {@code TestCase} classes and {@code suite()} methods, with JUnit 3's or JUnit 4's jar. */
final class JUnit3 implements Framework {
    @Override
    public void run(Class<?> type, ClassRun run) throws IllegalAccessException {
        Method suite = suiteMethod(type);
        try {
            if (suite != null) {
                ((Test) suite.invoke(null)).run(new Reporter(run));
            } else if (TestCase.class.isAssignableFrom(type) && hasTestMethod(type)) {
                new TestSuite(type.asSubclass(TestCase.class)).run(new Reporter(run));
            }
        } catch (InvocationTargetException thrown) {
            run.failed(thrown.getCause());
        }
    }

    static Method suiteMethod(Class<?> type) {
        try {
            Method suite = type.getMethod("suite");
            boolean fits = Modifier.isStatic(suite.getModifiers()) && Test.class.isAssignableFrom(suite.getReturnType());
            return fits ? suite : null;
        } catch (NoSuchMethodException none) {
            return null;
        }
    }

    private static boolean hasTestMethod(Class<?> type) {
        for (Method method : type.getMethods()) {
            if (method.getName().startsWith("test") && method.getParameterCount() == 0) {
                return true;
            }
        }
        return false;
    }

    /** Filters here, since this is the one place that sees through nested suites and decorators. */
    private static final class Reporter extends TestResult {
        private final ClassRun run;

        Reporter(ClassRun run) {
            this.run = run;
        }

        private String name(Test test) {
            return test instanceof TestCase
                    ? TestNames.of(test.getClass().getName(), ((TestCase) test).getName())
                    : TestNames.of(run.className, test.toString());
        }

        @Override
        protected void run(TestCase test) {
            if (run.wants(name(test))) {
                super.run(test);
            }
        }

        @Override
        public boolean shouldStop() {
            return run.satisfied();
        }

        @Override
        public void startTest(Test test) {
            run.testStarted(name(test));
        }

        @Override
        public void endTest(Test test) {
            run.testEnded();
        }

        @Override
        public void addError(Test test, Throwable problem) {
            run.failed(problem);
        }

        @Override
        public void addFailure(Test test, AssertionFailedError problem) {
            run.failed(problem);
        }
    }
}
