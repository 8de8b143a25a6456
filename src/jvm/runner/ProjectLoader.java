package mutility.runner;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * Loads the project's own classes, so that a new loader means fresh static state while the test
 * framework and the other libraries stay warm in the parent.
 */
final class ProjectLoader extends URLClassLoader implements IntSupplier {
    static {
        registerAsParallelCapable();
    }

    private static final String SOLE_SWITCH = "mutility.runner.SoleSwitch";

    final Statics statics = new Statics(this);
    /** The folders of each named module that is defined to this loader. */
    final Map<String, List<String>> moduleFolders = new HashMap<>();
    private final List<String> folders;
    private final List<String> overlays;
    private final List<String> loaded = new ArrayList<>();
    private final Long soleSite;
    private boolean hasLibraries;

    /**
     * A class file in one of {@code overlays} is used in place of the one in {@code folders}. An overlay that is a jar
     * is a library that must see the project's classes, and so is loaded here too. With a {@code soleSite}, no other
     * switch works and no coverage is recorded.
     */
    ProjectLoader(List<String> folders, List<String> overlays, Long soleSite) throws IOException {
        super(urls(folders), ProjectLoader.class.getClassLoader());
        this.folders = folders;
        this.soleSite = soleSite;
        this.overlays = new ArrayList<>();
        for (String overlay : overlays) {
            if (new File(overlay).isFile()) {
                addURL(url(new File(overlay)));
                hasLibraries = true;
            } else {
                this.overlays.add(overlay);
            }
        }
    }

    /** For {@link SoleSwitch}. */
    @Override
    public int getAsInt() {
        return soleSite.intValue();
    }

    private static URL url(File file) {
        try {
            return file.toURI().toURL();
        } catch (MalformedURLException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static URL[] urls(List<String> folders) {
        URL[] urls = new URL[folders.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = url(new File(folders.get(i)));
        }
        return urls;
    }

    /** The position of a class's folder on the classpath, where code comes before the code that it uses. */
    int depth(Class<?> type) {
        return folders.indexOf(holder(folders, type.getName().replace('.', '/') + ".class"));
    }

    /** Whether a class is in the first of several folders, which holds the tests. */
    boolean isTest(Class<?> type) {
        return folders.size() > 1 && depth(type) == 0;
    }

    boolean defines(String name) {
        Class<?> type = findLoadedClass(name);
        return type != null && type.getClassLoader() == this;
    }

    /** The names of the classes loaded since the last call. */
    List<String> drainLoaded() {
        synchronized (loaded) {
            List<String> names = new ArrayList<>(loaded);
            loaded.clear();
            return names;
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> type = findLoadedClass(name);
            if (type == null && !name.startsWith("java.")) {
                type = name.equals(SOLE_SWITCH) ? defineSoleSwitch() : defineFromProject(name);
                if (type == null && hasLibraries && findResource(name.replace('.', '/') + ".class") != null) {
                    type = findClass(name);
                }
            }
            return type != null ? type : loadFromLibraries(name);
        }
    }

    private Class<?> defineSoleSwitch() throws ClassNotFoundException {
        try {
            byte[] bytes = Files.readAllBytes(Paths.get(ProjectLoader.class.getResource("SoleSwitch.class").toURI()));
            return defineClass(SOLE_SWITCH, bytes, 0, bytes.length);
        } catch (IOException | URISyntaxException unreadable) {
            throw new ClassNotFoundException(SOLE_SWITCH, unreadable);
        }
    }

    private static byte[] withSoleSwitch(byte[] woven) {
        try {
            return new SoleSwitch.Redirector(woven).rewrite();
        } catch (IOException | RuntimeException fullOrUnknown) {
            return woven;
        }
    }

    private Class<?> loadFromLibraries(String name) throws ClassNotFoundException {
        try {
            return getParent().loadClass(name);
        } catch (ClassNotFoundException missing) {
            // The project may gain this class one day.
            String path = name.replace('.', '/');
            if (Touched.WANTED && isFolder(path.substring(0, path.lastIndexOf('/') + 1))) {
                Touched.note(path);
            }
            throw missing;
        }
    }

    private boolean isFolder(String path) {
        for (String folder : folders) {
            if (new File(folder, path).isDirectory()) {
                return true;
            }
        }
        return false;
    }

    /** Whoever asks for a class file or a folder may read code without running it. */
    private void noteResource(String name) {
        if (!Touched.WANTED) {
            return;
        }
        if (name.endsWith(".class") && holder(folders, name) != null) {
            Touched.note(name);
        } else if (isFolder(name)) {
            Touched.note(name.equals(".") ? "/" : name.endsWith("/") ? name : name + "/");
        }
    }

    private Class<?> defineFromProject(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        String home = holder(folders, path);
        String overlay = holder(overlays, path);
        if (home == null && overlay == null) {
            return null;
        }
        try {
            byte[] bytes = Files.readAllBytes(new File(overlay != null ? overlay : home, path).toPath());
            bytes = overlay != null && soleSite != null ? withSoleSwitch(bytes) : bytes;
            bytes = EntryProbes.add(name.replace('.', '/'), Later.redirect(bytes));
            URL location = url(new File(home != null ? home : overlay));
            definePackageOf(name);
            synchronized (loaded) {
                loaded.add(name);
            }
            return defineWatched(name, bytes, new CodeSource(location, (CodeSigner[]) null));
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    private Class<?> defineWatched(String name, byte[] bytes, CodeSource source) {
        boolean unannounced = false;
        try {
            InitializerProbes probes = new InitializerProbes(bytes);
            bytes = probes.rewrite();
            unannounced = probes.hasUnannouncedState();
        } catch (IOException | RuntimeException fullOrUnknown) {
            statics.giveUp();
        }
        Class<?> type = defineClass(name, bytes, 0, bytes.length, source);
        if (unannounced) {
            statics.addUnannounced(type);
        }
        return type;
    }

    private static String holder(List<String> candidates, String path) {
        for (String folder : candidates) {
            if (new File(folder, path).isFile()) {
                return folder;
            }
        }
        return null;
    }

    /** Java 8 does not do this by itself. */
    private void definePackageOf(String name) {
        int dot = name.lastIndexOf('.');
        if (dot > 0 && System.getProperty("java.specification.version", "").startsWith("1.")) {
            try {
                definePackage(name.substring(0, dot), null, null, null, null, null, null, null);
            } catch (IllegalArgumentException alreadyDefined) {
                return;
            }
        }
    }

    // From Java 9 on, the JVM calls these two for named modules.

    protected Class<?> findClass(String module, String name) {
        try {
            return defineFromProject(name);
        } catch (ClassNotFoundException unreadable) {
            return null;
        }
    }

    protected URL findResource(String module, String name) {
        URL first = getResource(name);
        String own = holder(moduleFolders.getOrDefault(module, Collections.emptyList()), name);
        return own == null || holder(overlays, name) != null ? first : url(new File(own, name));
    }

    // The project's folders come before its libraries, as on the build's classpath.

    @Override
    public URL getResource(String name) {
        noteResource(name);
        // A test's own class loader must find the mutants too.
        String overlay = name.endsWith(".class") ? holder(overlays, name) : null;
        URL own = overlay != null ? url(new File(overlay, name)) : findResource(name);
        return own != null ? own : getParent().getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        noteResource(name);
        List<URL> all = Collections.list(findResources(name));
        for (URL url : Collections.list(getParent().getResources(name))) {
            if (!hasLibraries || all.stream().noneMatch(own -> own.toString().equals(url.toString()))) {
                all.add(url);
            }
        }
        return Collections.enumeration(all);
    }
}
