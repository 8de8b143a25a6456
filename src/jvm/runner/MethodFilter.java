package mutility.runner;

import java.util.regex.Pattern;

/**
 * The build's choice among the tests of a class. It comes as two system properties, each a regular
 * expression for names of the form {@code a/b/C.class#method}.
 */
final class MethodFilter {
    private static final Pattern INCLUDED = pattern("mutility.methods.included");
    private static final Pattern EXCLUDED = pattern("mutility.methods.excluded");

    private MethodFilter() {}

    private static Pattern pattern(String property) {
        String regex = System.getProperty(property, "");
        return regex.isEmpty() ? null : Pattern.compile(regex);
    }

    /** Whether the build runs {@code test}, which is in the class {@code outer} or is run by it. */
    static boolean allows(String outer, String test) {
        int mark = test.indexOf('#');
        if (mark < 0) {
            return true;
        }
        String own = test.substring(0, mark);
        String method = test.substring(mark);
        return (INCLUDED == null || matches(INCLUDED, own, method) || matches(INCLUDED, outer, method))
                && (EXCLUDED == null || !matches(EXCLUDED, own, method));
    }

    private static boolean matches(Pattern pattern, String className, String method) {
        return pattern.matcher(className.replace('.', '/') + ".class" + method).matches();
    }
}
