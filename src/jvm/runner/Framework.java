package mutility.runner;

import java.lang.reflect.Constructor;
import java.util.List;

/** Runs the tests of one class. Only the implementations name a test framework's types. */
interface Framework {
    /** Runs the tests of {@code type} that {@code run} wants, and tells it what happens. */
    void run(Class<?> type, ClassRun run) throws Exception;

    /** The implementation with this name, or null: only those for the project's frameworks are compiled. */
    static Framework ifCompiled(String name, List<String> includedTags, List<String> excludedTags)
            throws ReflectiveOperationException {
        if (Framework.class.getResource(name + ".class") == null) {
            return null;
        }
        Constructor<?> make = Class.forName("mutility.runner." + name).getDeclaredConstructors()[0];
        return (Framework) (make.getParameterCount() == 0
                ? make.newInstance()
                : make.newInstance(includedTags, excludedTags));
    }
}
