package mutility.runner;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;

/** Makes a class's static initializer tell {@link Statics} when it starts and ends. */
final class InitializerProbes extends ClassRewriter {
    /** Older class files cannot load a class as a constant. */
    private static final int JAVA_5 = 49;

    private boolean hasInitializer;
    private boolean hasVariables;

    InitializerProbes(byte[] bytes) throws IOException {
        super(bytes);
        if (ByteBuffer.wrap(bytes).getShort(6) < JAVA_5) {
            throw new IOException("the class file is too old");
        }
    }

    /** After {@link #rewrite}: whether there is static state that no probe will announce. */
    boolean hasUnannouncedState() {
        return hasVariables && !hasInitializer;
    }

    @Override
    void field(int modifiers) {
        hasVariables |= Modifier.isStatic(modifiers) && !Modifier.isFinal(modifiers);
    }

    @Override
    byte[] prologue(String name, String descriptor) throws IOException {
        if (!name.equals("<clinit>")) {
            return null;
        }
        hasInitializer = true;
        return call(thisClass, addMethod("mutility/runner/Statics", "initializing", "(Ljava/lang/Class;)V"));
    }

    @Override
    byte[] epilogue() throws IOException {
        return call(thisClass, addMethod("mutility/runner/Statics", "initialized", "(Ljava/lang/Class;)V"));
    }
}
