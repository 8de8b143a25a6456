package mutility.runner;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A JVM that runs test classes on request, with one mutant on or none. */
public final class Worker {
    /** The project's classes as one loader defines them, and the framework that runs them. */
    private static final class Classes {
        ClassLoader loader;
        Framework framework;
        /** For tests that load the project's classes by themselves, and must find the mutants too. */
        String classpath;
        boolean unused = true;
        /** Whether they were kept although they could not be renewed. */
        boolean isStale;

        /** See {@link Statics#canBeRenewed}. */
        boolean canBeRenewed(boolean now) {
            return loader instanceof ProjectLoader && ((ProjectLoader) loader).statics.canBeRenewed(now);
        }

        /** See {@link Statics#isUndisturbed}. */
        boolean isUndisturbed() {
            return loader instanceof ProjectLoader && ((ProjectLoader) loader).statics.isUndisturbed();
        }

        /** See {@link Statics#testsHaveWritten}. */
        boolean testsHaveWritten() {
            return loader instanceof ProjectLoader && ((ProjectLoader) loader).statics.testsHaveWritten();
        }

        /** See {@link Statics#toSettle}. */
        List<String> toSettle() {
            return loader instanceof ProjectLoader ? ((ProjectLoader) loader).statics.toSettle() : null;
        }
    }

    private static final String SPRING_AND_ITS_ANNOTATIONS = "(org\\.springframework|jakarta|javax)\\..*";

    private final Channel channel;
    private final String frameworkName;
    private final String classpath;
    private final List<String> folders;
    private final List<String> includedTags;
    private final List<String> excludedTags;
    private final List<String> inspectors;
    private final JvmState initialState;
    private final ContextOwner contextOwner = new ContextOwner();
    /** Sets of classes that are alive at once, so that a fresh set does not cost the warm one. */
    private final Map<String, Classes> slots = new HashMap<>();
    /** By slot, the classes to settle before its first run. */
    private final Map<String, List<String>> settling = new HashMap<>();
    /** Defines the project's modules to a new loader. Null if they run on the class path. */
    private Consumer<ProjectLoader> modules;
    private int loads;

    private Worker(Channel channel) throws IOException {
        this.channel = channel;
        Message setup = channel.receive();
        frameworkName = setup.text("framework");
        classpath = setup.text("classpath");
        System.setProperty("java.class.path", classpath);
        folders = setup.list("folders", String.class);
        includedTags = setup.list("included_tags", String.class);
        excludedTags = setup.list("excluded_tags", String.class);
        inspectors = setup.list("inspectors", String.class);
        Switch.whileSlow = new Runnable() {
            @Override
            public void run() {
                channel.send(new Message().as("working"));
            }
        };
        System.setOut(silence());
        System.setErr(silence());
        if (Boolean.getBoolean("mutility.inputs")) {
            Environment.watch();
        }
        if (!folders.isEmpty()) {
            MissedClasses.watch(folders);
        }
        modules = folders.isEmpty() ? null : moduleLayers();
        initialState = new JvmState();
    }

    /** Null if the class for that is not compiled, or if the modules do not resolve without the build's own options. */
    @SuppressWarnings("unchecked")
    private Consumer<ProjectLoader> moduleLayers() {
        try {
            Class<?> layers = Class.forName("mutility.runner.ModuleLayers");
            return (Consumer<ProjectLoader>) layers.getDeclaredConstructor(List.class).newInstance(folders);
        } catch (ReflectiveOperationException onClassPath) {
            return null;
        }
    }

    private ProjectLoader projectLoader(List<String> overlays, Long soleSite) throws IOException {
        ProjectLoader loader = new ProjectLoader(folders, overlays, soleSite);
        try {
            if (modules != null) {
                modules.accept(loader);
            }
            return loader;
        } catch (RuntimeException sharedPackage) {
            // One loader cannot have a package in two modules.
            modules = null;
            return new ProjectLoader(folders, overlays, soleSite);
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream err = System.err;
        try {
            ChildVisits.collectHere();
            new Worker(new Channel(args)).serve();
        } catch (Exception | Error fatal) {
            fatal.printStackTrace(err);
        } finally {
            // Threads that tests left behind must not keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private static PrintStream silence() {
        return new PrintStream(new OutputStream() {
            @Override
            public void write(int value) {}

            @Override
            public void write(byte[] bytes, int offset, int length) {}
        });
    }

    private void serve() throws IOException, ReflectiveOperationException {
        while (true) {
            Message request = channel.receive();
            String kind = request.text("kind");
            String slot = request.text("slot");
            if (kind.equals("run")) {
                run(slots.get(slot), settling.get(slot), request);
            } else if (kind.equals("settle")) {
                settling.put(slot, request.list("classes", String.class));
            } else if (!kind.equals("renew") || !renew(slots.get(slot), request.flag("may_stay_stale"))) {
                // Other classes' contexts stay until a test needs their place.
                if (slots.containsKey(slot) && contextOwner.is(slots.get(slot).loader) || SpringContexts.open().isEmpty()) {
                    contextOwner.release();
                }
                Long soleSite = kind.equals("load") && request.has("sole_site") ? request.number("sole_site") : null;
                slots.put(slot, load(request.list("overlays", String.class), soleSite));
            }
        }
    }

    /** Whether the classes stay. */
    private boolean renew(Classes classes, boolean mayStayStale) {
        classes.isStale = contextOwner.is(classes.loader) && !contextOwner.renew() || !classes.canBeRenewed(true);
        // A mutant may have left one open. Spring's contexts, which stay, need theirs.
        if (!SpringContexts.PRESENT) {
            Databases.close();
        }
        initialState.restore();
        return !classes.isStale || mayStayStale;
    }

    private Classes load(List<String> overlays, Long soleSite) throws IOException, ReflectiveOperationException {
        initialState.restore();
        loads++;
        Classes classes = new Classes();
        classes.classpath = overlays.isEmpty() ? classpath : String.join(":", overlays) + ":" + classpath;
        // With no folders, the project is on the JVM's own classpath.
        classes.loader = folders.isEmpty() ? Worker.class.getClassLoader() : projectLoader(overlays, soleSite);
        if (folders.isEmpty()) {
            Touched.goBlind();
        }
        SystemLoader.findResourcesIn(classes.loader);
        Thread.currentThread().setContextClassLoader(classes.loader);
        classes.framework = Framework.ifCompiled(frameworkName, includedTags, excludedTags);
        return classes;
    }

    private void run(Classes classes, List<String> toSettle, Message envelope) {
        Message request = envelope.message("run");
        if (contextOwner.enter(classes.loader, !request.flag("spares_contexts")) && envelope.flag("watches_contexts")) {
            // Contexts that are to be kept must not start on what other classes' tests have set.
            initialState.restore();
        }
        Thread.currentThread().setContextClassLoader(classes.loader);
        System.setProperty("java.class.path", inspectors.contains(request.text("class")) ? classpath : classes.classpath);
        Strays strays = new Strays();
        Message on = request.message("switch");
        int sitesToRecord = request.has("record") ? (int) request.number("record") : 0;
        boolean recording = request.has("record");
        Switch.turnOn(on == null ? -1 : (int) on.number("job"), on == null ? -1 : (int) on.number("site"), sitesToRecord);
        if (classes.unused && toSettle != null) {
            ((ProjectLoader) classes.loader).statics.settle(toSettle);
        }
        classes.unused = false;
        ClassRun run = new ClassRun(channel, request);
        Coupling.Kind coupling = Coupling.Kind.NONE;
        Set<String> managers = new HashSet<>();
        try {
            Class<?> type = Class.forName(run.className, false, classes.loader);
            if (envelope.flag("watches_contexts")) {
                contextOwner.watch(run, type, (ProjectLoader) classes.loader);
            }
            if (!Modifier.isAbstract(type.getModifiers())) {
                coupling = recording ? Coupling.of(type) : coupling;
                managers = recording ? Coupling.managers(type) : managers;
                classes.framework.run(type, run);
            }
            if (recording) {
                for (Class<?> member : run.otherClasses(classes.loader)) {
                    coupling = coupling.max(Coupling.of(member));
                    managers.addAll(Coupling.managers(member));
                }
                coupling = classes.testsHaveWritten() ? coupling.max(Coupling.Kind.SHARED_FIXTURE) : coupling;
            }
        } catch (Exception | Error escaped) {
            run.failed(escaped);
        }
        Thread.interrupted();
        run.finish();
        run.betweenTests.accept(false);
        Switch.turnOff();
        boolean hasContexts = contextOwner.leave(classes.loader);
        ProjectLoader served = hasContexts && !folders.isEmpty() ? (ProjectLoader) classes.loader : null;
        Message state = new Message().put("loads", loads).put("left_threads", strays.areBusy(served));
        state.put("had_other_loader", run.hadOtherLoader).put("was_stale", classes.isStale);
        state.put("disturbed", (recording || envelope.flag("watches_state")) && !classes.isUndisturbed());
        if (recording) {
            Databases.Leftovers leftovers = Databases.leftovers();
            // In the build, too, the tests that Spring runs share their context's database with all before them.
            boolean isShared = !managers.isEmpty() && SpringContexts.PRESENT && leftovers == Databases.Leftovers.UNTIL_RELOAD;
            state.put("coupling", coupling).put("leftovers", isShared ? Databases.Leftovers.NONE : leftovers);
            state.put("has_contexts", hasContexts).put("has_databases", leftovers != Databases.Leftovers.NONE);
            if (hasContexts) {
                boolean isOnlySpring = managers.stream().allMatch(name -> name.matches(SPRING_AND_ITS_ANNOTATIONS));
                state.put("pristine", isOnlySpring && classes.canBeRenewed(false));
            } else if (managers.isEmpty() && leftovers == Databases.Leftovers.NONE) {
                state.put("pristine", classes.canBeRenewed(false)).put("to_settle", classes.toSettle());
            }
        }
        if (classes.loader instanceof ProjectLoader) {
            state.put("loaded", ((ProjectLoader) classes.loader).drainLoaded());
        }
        channel.send(new Message().put("state", state).put("inputs", Environment.drain()).as("finished"));
    }
}
