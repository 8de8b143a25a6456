package mutility.runner;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;

/** Runs JUnit 4 classes, and hands JUnit 3 classes on. */
final class JUnit4 implements Framework {
    private final List<String> included;
    private final List<String> excluded;
    private final Map<Class<?>, Reusable> reusable = new HashMap<>();

    JUnit4(List<String> includedCategories, List<String> excludedCategories) {
        included = includedCategories;
        excluded = excludedCategories;
    }

    @Override
    public void run(Class<?> type, ClassRun run) throws IllegalAccessException, InitializationError {
        if (type.isAnnotationPresent(Ignore.class)) {
            return;
        }
        if (run.only() != null && reusable.containsKey(type)) {
            reusable.get(type).run(run);
            return;
        }
        if (!type.isAnnotationPresent(RunWith.class)) {
            if (junit.framework.TestCase.class.isAssignableFrom(type) || JUnit3.suiteMethod(type) != null) {
                if (isChosen(Description.createSuiteDescription(type))) {
                    new JUnit3().run(type, run);
                }
                return;
            }
            if (!hasTestMethod(type)) {
                return;
            }
        }
        // Built anew each time: a parameterized runner computes its data, with the mutant, here.
        Runner runner = Request.aClass(type).getRunner();
        // Since 4.13 the default runner is a subclass that adds nothing.
        if (runner.getClass() == BlockJUnit4ClassRunner.class || runner.getClass() == org.junit.runners.JUnit4.class) {
            reusable.put(type, new Reusable(type));
        }
        try {
            // A class whose runner could not be built has only a stand-in test that says why.
            // And a runner may leave out checks of the whole class once it has been given a filter.
            Wanted wanted = new Wanted(run);
            if (!runner.getClass().getSimpleName().equals("ErrorReportingRunner")
                    && (run.only() != null || !wanted.takesAll(runner.getDescription()))) {
                wanted.apply(runner);
            }
            runner.run(notifier(run));
        } catch (NoTestsRemainException | StoppedByUserException done) {
            return;
        }
    }

    private static RunNotifier notifier(ClassRun run) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Reporter(run, notifier));
        return notifier;
    }

    private static boolean hasTestMethod(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String name(Description test) {
        return TestNames.of(test.getClassName(), test.getMethodName());
    }

    private boolean isChosen(Description test) {
        if (included.isEmpty() && excluded.isEmpty()) {
            return true;
        }
        List<Class<?>> categories = new ArrayList<>();
        Class<?> owner = test.getTestClass();
        Category[] annotations = {test.getAnnotation(Category.class), owner == null ? null : owner.getAnnotation(Category.class)};
        for (Category annotation : annotations) {
            if (annotation != null) {
                categories.addAll(Arrays.asList(annotation.value()));
            }
        }
        // Surefire lets the end of a name stand for a category, but not for its supertypes.
        List<String> own = categories.stream().map(Class::getName).collect(Collectors.toList());
        // A category stands for its supertypes too.
        for (int i = 0; i < categories.size(); i++) {
            categories.addAll(Arrays.asList(categories.get(i).getInterfaces()));
            if (categories.get(i).getSuperclass() != null) {
                categories.add(categories.get(i).getSuperclass());
            }
        }
        List<String> names = categories.stream().map(Class::getName).collect(Collectors.toList());
        return GroupExpression.chooses(
                included, excluded, name -> names.contains(name) || own.stream().anyMatch(it -> it.endsWith(name)));
    }

    /** JUnit's default runner, which is built once and skips tests itself, since a filter cannot be undone. */
    private static final class Reusable extends BlockJUnit4ClassRunner {
        private ClassRun run;
        private Description description;

        Reusable(Class<?> type) throws InitializationError {
            super(type);
        }

        void run(ClassRun next) {
            run = next;
            try {
                run(notifier(run));
            } catch (StoppedByUserException done) {
                return;
            }
        }

        @Override
        public Description getDescription() {
            description = description != null ? description : super.getDescription();
            return description;
        }

        @Override
        protected void runChild(FrameworkMethod method, RunNotifier notifier) {
            if (run.wants(TestNames.of(run.className, method.getName()))) {
                super.runChild(method, notifier);
            }
        }
    }

    private final class Wanted extends Filter {
        private final ClassRun run;

        Wanted(ClassRun run) {
            this.run = run;
        }

        @Override
        public boolean shouldRun(Description description) {
            for (Description child : description.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return description.isTest() && run.wants(name(description)) && isChosen(description);
        }

        boolean takesAll(Description description) {
            return description.isTest() ? shouldRun(description) : description.getChildren().stream().allMatch(this::takesAll);
        }

        @Override
        public String describe() {
            return "the tests that mutility asked for";
        }
    }

    private static final class Reporter extends RunListener {
        private final ClassRun run;
        private final RunNotifier notifier;

        Reporter(ClassRun run, RunNotifier notifier) {
            this.run = run;
            this.notifier = notifier;
        }

        @Override
        public void testStarted(Description test) {
            run.testStarted(name(test));
        }

        @Override
        public void testFailure(Failure failure) {
            run.failed(failure.getException());
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            run.aborted();
        }

        @Override
        public void testFinished(Description test) {
            run.testEnded();
            if (run.satisfied()) {
                notifier.pleaseStop();
            }
        }
    }
}
