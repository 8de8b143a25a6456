package mutility.runner;

import java.lang.annotation.Annotation;

/** The {@link Coupling} that TestNG's annotations declare, read without naming TestNG's types. */
final class TestNgCoupling {
    private TestNgCoupling() {}

    static Coupling.Kind of(Annotation annotation) {
        if (!annotation.annotationType().getName().equals("org.testng.annotations.Test")) {
            return Coupling.Kind.NONE;
        }
        boolean ordered = isDependent(annotation) || !value(annotation, "priority").equals(0);
        // TestNG runs all tests of a class on one instance.
        return ordered ? Coupling.Kind.ORDERED : Coupling.Kind.SHARED_FIXTURE;
    }

    /** Whether the annotation is of a test that runs only after others. */
    static boolean isDependent(Annotation test) {
        return ((String[]) value(test, "dependsOnMethods")).length + ((String[]) value(test, "dependsOnGroups")).length > 0;
    }

    private static Object value(Annotation annotation, String name) {
        try {
            return annotation.annotationType().getMethod(name).invoke(annotation);
        } catch (ReflectiveOperationException unknown) {
            throw new IllegalStateException("TestNG's @Test has no " + name, unknown);
        }
    }
}
