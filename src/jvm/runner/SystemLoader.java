package mutility.runner;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;

/**
 * The system class loader of a worker whose project classes are reloadable. It finds the project's
 * resources, which tests often ask it for, but not its classes: a second copy of those would run
 * without the mutant.
 */
public final class SystemLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private static volatile ClassLoader project;

    /** Called by the JVM. */
    public SystemLoader(ClassLoader parent) {
        super(new URL[0], parent);
    }

    static void findResourcesIn(ClassLoader loader) {
        project = loader;
    }

    /** Called by the JVM to add an agent's jar. */
    void appendToClassPathForInstrumentation(String jar) throws IOException {
        addURL(new File(jar).toURI().toURL());
    }

    @Override
    public URL getResource(String name) {
        URL found = project == null ? null : project.getResource(name);
        return found != null ? found : super.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        // A service that the project declares names a class that this loader cannot load.
        boolean ownOnly = project == null || name.startsWith("META-INF/services/");
        return ownOnly ? super.getResources(name) : project.getResources(name);
    }
}
