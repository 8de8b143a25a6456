package mutility.runner;

import java.io.IOException;

/** Makes each method of a class start with a call of {@link Touched#enter}. */
final class EntryProbes extends ClassRewriter {
    private final String className;
    private final short enter;

    private EntryProbes(String className, byte[] bytes) throws IOException {
        super(bytes);
        this.className = className;
        enter = addMethod("mutility/runner/Touched", "enter", "(I)V");
    }

    /** The class with probes, if they are wanted and fit. Its name has slashes. */
    static byte[] add(String className, byte[] bytes) {
        if (!Touched.WANTED) {
            return bytes;
        }
        Touched.note(className);
        try {
            return new EntryProbes(className, bytes).rewrite();
        } catch (IOException | RuntimeException fullOrUnknown) {
            Touched.goBlind();
            return bytes;
        }
    }

    @Override
    byte[] prologue(String name, String descriptor) throws IOException {
        // Weaving renumbers these, so they count as part of the method or class that they were written in.
        if (name.startsWith("lambda$") || name.startsWith("access$")) {
            return null;
        }
        return call(addInteger(Touched.number(className + "." + name + descriptor)), enter);
    }
}
