package mutility.runner;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notes the project's classes that the libraries' class loader is asked for. It lacks them here, but not in the build,
 * and a library may swallow the exception. The loader gets one more folder, which cannot exist, and whose URL sees
 * each name.
 */
final class MissedClasses extends URLStreamHandler {
    private static final Set<String> MISSED = ConcurrentHashMap.newKeySet();

    private final List<String> folders;

    private MissedClasses(List<String> folders) {
        this.folders = folders;
    }

    /** The folder joins those that the loader has yet to open, so it is on no class path that a test can read. */
    @SuppressWarnings({"unchecked", "deprecation"})
    static void watch(List<String> folders) throws IOException {
        URL absent = new URL("file", "", -1, "/dev/null/classes/", new MissedClasses(folders));
        try {
            Object path = field(Worker.class.getClassLoader(), "ucp");
            Object unopened = field(path, "unopenedUrls|urls");
            synchronized (unopened) {
                if (unopened instanceof Deque) {
                    ((Deque<URL>) unopened).addLast(absent);
                } else {
                    // Java 8 has a stack.
                    ((List<URL>) unopened).add(0, absent);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException otherJdk) {
            // Then only a ClassNotFoundException that reaches the test is noticed.
            return;
        }
    }

    private static Object field(Object owner, String names) throws ReflectiveOperationException {
        for (Peek peek : Peek.instanceFields(owner.getClass())) {
            if (peek.field.getName().matches(names)) {
                return peek.get(owner);
            }
        }
        throw new NoSuchFieldException(names);
    }

    /** The paths of the class files that were missed since the last call. */
    static List<String> drain() {
        List<String> paths = new ArrayList<>(MISSED);
        MISSED.removeAll(paths);
        return paths;
    }

    @Override
    protected void parseURL(URL url, String path, int start, int limit) {
        super.parseURL(url, path, start, limit);
        if (path.endsWith(".class")) {
            for (String folder : folders) {
                if (new File(folder, path).isFile()) {
                    MISSED.add(path);
                }
            }
        }
    }

    @Override
    protected URLConnection openConnection(URL url) throws IOException {
        throw new IOException("there is no such folder");
    }
}
