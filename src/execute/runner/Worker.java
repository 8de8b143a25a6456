package mutility.runner;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A JVM that runs test classes on request, with one mutant on or none. */
public final class Worker {
    private static final int LOAD = 1;
    private static final int RUN = 2;
    private static final int RENEW = 3;
    private static final int SETTLE = 4;
    private static final int FINISHED = 4;
    private static final int SLOTS = 4;

    /** The project's classes as one loader defines them, and the framework that runs them. */
    private static final class Classes {
        ClassLoader loader;
        Framework framework;
        /** For tests that load the project's classes by themselves, and must find the mutants too. */
        String classpath;
        boolean unused = true;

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

    private final Channel channel;
    private final String frameworkName;
    private final String classpath;
    private final List<String> folders;
    private final List<String> includedTags;
    private final List<String> excludedTags;
    private final JvmState initialState;
    /** Sets of classes that are alive at once, so that a fresh set does not cost the warm one. */
    private final Classes[] slots = new Classes[SLOTS];
    /** For each slot, the classes to settle before its first run, or null. */
    private final List<List<String>> settling = new ArrayList<>(Collections.nCopies(SLOTS, null));
    private int loads;

    private Worker(Channel channel) throws IOException {
        this.channel = channel;
        Channel.Message setup = channel.receive();
        frameworkName = setup.readText();
        classpath = setup.readText();
        System.setProperty("java.class.path", classpath);
        folders = setup.readTexts();
        includedTags = setup.readTexts();
        excludedTags = setup.readTexts();
        System.setOut(silence());
        System.setErr(silence());
        initialState = new JvmState();
    }

    public static void main(String[] args) throws Exception {
        PrintStream err = System.err;
        try {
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
            Channel.Message request = channel.receive();
            int tag = request.readInt();
            int slot = request.readInt();
            if (tag == RENEW && slots[slot].canBeRenewed(true)) {
                initialState.restore();
            } else if (tag == LOAD || tag == RENEW) {
                slots[slot] = load(request.readTexts());
            } else if (tag == SETTLE) {
                settling.set(slot, request.readTexts());
            } else if (tag == RUN) {
                run(slots[slot], settling.get(slot), request);
            } else {
                throw new IOException("unknown request " + tag);
            }
        }
    }

    private Classes load(List<String> overlays) throws IOException, ReflectiveOperationException {
        SpringContexts.close();
        initialState.restore();
        loads++;
        Classes classes = new Classes();
        classes.classpath = overlays.isEmpty() ? classpath : String.join(":", overlays) + ":" + classpath;
        // With no folders, the project is on the JVM's own classpath.
        classes.loader = folders.isEmpty() ? Worker.class.getClassLoader() : new ProjectLoader(folders, overlays);
        if (folders.isEmpty()) {
            Touched.goBlind();
        }
        SystemLoader.findResourcesIn(classes.loader);
        Thread.currentThread().setContextClassLoader(classes.loader);
        classes.framework = Framework.ifCompiled(frameworkName, includedTags, excludedTags);
        return classes;
    }

    private void run(Classes classes, List<String> toSettle, Channel.Message request) throws IOException {
        Thread.currentThread().setContextClassLoader(classes.loader);
        System.setProperty("java.class.path", classes.classpath);
        Strays strays = new Strays();
        int mutant = request.readInt();
        int site = request.readInt();
        int sitesToRecord = request.readInt();
        boolean recording = sitesToRecord > 0;
        boolean checking = request.readInt() != 0;
        Switch.turnOn(mutant, site, sitesToRecord);
        if (classes.unused && toSettle != null) {
            ((ProjectLoader) classes.loader).statics.settle(toSettle);
        }
        classes.unused = false;
        ClassRun run = new ClassRun(channel, request);
        int coupling = Coupling.NONE;
        boolean managed = false;
        try {
            Class<?> type = Class.forName(run.className, false, classes.loader);
            if (!Modifier.isAbstract(type.getModifiers())) {
                coupling = recording ? Coupling.of(type) : Coupling.NONE;
                managed = recording && Coupling.isManaged(type);
                classes.framework.run(type, run);
            }
            if (recording) {
                for (Class<?> member : run.otherClasses(classes.loader)) {
                    coupling = Math.max(coupling, Coupling.of(member));
                    managed |= Coupling.isManaged(member);
                }
                coupling = Math.max(coupling, classes.testsHaveWritten() ? Coupling.SHARED_FIXTURE : Coupling.NONE);
            }
        } catch (Exception | Error escaped) {
            run.failed(escaped);
        }
        Thread.interrupted();
        run.finish();
        Switch.turnOff();
        Channel.Reply reply = new Channel.Reply(FINISHED).putInt(coupling);
        reply.putInt(strays.areBusy() ? 1 : 0).putInt(loads);
        reply.putInt(recording && !managed && classes.canBeRenewed(false) ? 1 : 0);
        reply.putInt((recording || checking) && !classes.isUndisturbed() ? 1 : 0);
        List<String> initialized = recording && !managed ? classes.toSettle() : null;
        reply.putInt(initialized == null ? -1 : initialized.size());
        if (initialized != null) {
            initialized.forEach(reply::putText);
        }
        if (classes.loader instanceof ProjectLoader) {
            for (String name : ((ProjectLoader) classes.loader).drainLoaded()) {
                reply.putText(name);
            }
        }
        channel.send(reply);
    }
}
