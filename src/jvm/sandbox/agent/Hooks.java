package mutility.agent;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mutility.agent.Guard.Kind;

/** The agent. It makes the JDK's methods that change files, use ports or send signals call {@link Guard} first. */
public final class Hooks implements ClassFileTransformer {
    private static final String GUARD = "mutility/agent/Guard";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String PATH = "(Ljava/nio/file/Path;";
    private static final String HOST = "Ljava/net/InetAddress;";
    private static final String SOCKET = "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;" + HOST;
    /** How many of a method's arguments {@link Guard#check} takes. */
    private static final int ARGUMENTS = 4;

    /** By class, and then by the start of a method's name and descriptor. */
    private final Map<String, Map<String, Kind>> table = new HashMap<>();
    /** The methods that have not been found yet, as class and method. */
    private final List<String> missing = Collections.synchronizedList(new ArrayList<>());

    private Hooks() {
        add("java/io/File", Kind.FILE_CREATE, "createNewFile(", "mkdir(");
        add("java/io/File", Kind.FILE_DELETE, "delete(");
        add("java/io/File", Kind.FILE_RENAME, "renameTo(");
        add("java/io/File", Kind.FILE_ATTRIBUTES, "setLastModified(", "setReadOnly(");
        add("java/io/File", Kind.FILE_ATTRIBUTES, "setReadable(ZZ", "setWritable(ZZ", "setExecutable(ZZ");
        add("java/io/File$TempDirectory", Kind.TEMPORARY_NAME, "generateFile(");
        add("java/io/FileOutputStream", Kind.OUTPUT_STREAM, "open(");
        add("java/io/RandomAccessFile", Kind.RANDOM_ACCESS, "open(");

        String provider = "sun/nio/fs/UnixFileSystemProvider";
        add(provider, Kind.OPEN, "newByteChannel(", "newFileChannel(", "newAsynchronousFileChannel(");
        add(provider, Kind.CREATE, "createDirectory(", "createSymbolicLink(");
        add(provider, Kind.DELETE, "implDelete(");
        add(provider, Kind.COPY, "copy(");
        add(provider, Kind.MOVE, "move(");
        add(provider, Kind.HARD_LINK, "createLink(");
        add("sun/nio/fs/UnixFileAttributeViews$Basic", Kind.VIEW, "setTimes(");
        add("sun/nio/fs/UnixFileAttributeViews$Posix", Kind.VIEW, "setMode(", "setOwners(");
        add("sun/nio/fs/LinuxDosFileAttributeView", Kind.VIEW, "updateDosAttribute(");
        add("sun/nio/fs/UnixUserDefinedFileAttributeView", Kind.VIEW, "write(", "delete(");
        add("sun/nio/fs/LinuxUserDefinedFileAttributeView", Kind.VIEW, "write(", "delete(");
        // From JDK 16 on, that class inherits both.
        missing.removeIf(method -> method.startsWith("sun/nio/fs/LinuxUserDefined"));

        String stream = "sun/nio/fs/UnixSecureDirectoryStream";
        add(stream, Kind.STREAM_OPEN, "newByteChannel" + PATH);
        add(stream, Kind.STREAM_DELETE, "deleteFile" + PATH, "deleteDirectory" + PATH);
        add(stream, Kind.STREAM_MOVE, "move" + PATH);
        add(stream + "$BasicFileAttributeViewImpl", Kind.STREAM_VIEW, "setTimes(");
        add(stream + "$PosixFileAttributeViewImpl", Kind.STREAM_VIEW, "setPermissions(", "setOwners(");

        add("sun/nio/ch/Net", Kind.BIND, "bind" + SOCKET);
        add("sun/nio/ch/Net", Kind.CONNECT, "connect" + SOCKET);
        add("sun/nio/ch/UnixDomainSockets", Kind.SOCKET_FILE, "bind(");
        add("java/net/AbstractPlainSocketImpl", Kind.BIND, "bind(" + HOST);
        add("java/net/AbstractPlainSocketImpl", Kind.CONNECT, "doConnect(" + HOST);
        add("java/net/AbstractPlainDatagramSocketImpl", Kind.BIND, "bind(I" + HOST);
        add("java/lang/ProcessImpl", Kind.START_PROCESS, "start(");
        add("java/lang/ProcessHandleImpl", Kind.SIGNAL, "destroyProcess(Z");
        if (Guard.REPORTS_READS) {
            addReading(provider);
        }
    }

    private void addReading(String provider) {
        // Versions differ in which of these they have.
        List<String> required = new ArrayList<>(missing);
        add(provider, Kind.INSPECT, "exists(", "isDirectory(", "isRegularFile(", "isReadable(", "readAttributesIfExists(");
        missing.retainAll(required);
        add(provider, Kind.INSPECT, "checkAccess(", "readAttributes(");
        add(provider, Kind.LIST, "newDirectoryStream(");
        add("java/io/File", Kind.FILE_INSPECT, "exists(", "isFile(", "isDirectory(", "canRead(", "length(");
        add("java/io/File", Kind.FILE_LIST, "list(", "listFiles(");
        add("java/io/FileInputStream", Kind.INPUT_STREAM, "open(");
    }

    private void add(String owner, Kind kind, String... methods) {
        table.putIfAbsent(owner, new HashMap<>());
        for (String method : methods) {
            table.get(owner).put(method, kind);
            missing.add(owner + "." + method);
        }
    }

    /** Called by the JVM, which does not start if this throws. The argument is the folder of the pipes. */
    public static void premain(String pipes, Instrumentation instrumentation) throws Exception {
        Guard.supervisor = new Supervisor(pipes);
        openJdkToGuard(instrumentation);
        Hooks hooks = new Hooks();
        List<Class<?>> classes = new ArrayList<>();
        for (String owner : hooks.table.keySet()) {
            try {
                classes.add(Class.forName(owner.replace('/', '.'), false, null));
            } catch (ClassNotFoundException ofAnotherJdk) {
                hooks.missing.removeIf(method -> method.startsWith(owner + "."));
            }
        }
        instrumentation.addTransformer(hooks, true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        if (!hooks.missing.isEmpty()) {
            throw new IllegalStateException("mutility cannot confine this JDK, which lacks " + hooks.missing);
        }
    }

    /** Lets the boot class path, and not the tests, read private fields. JDK 8 needs nothing for that. */
    private static void openJdkToGuard(Instrumentation instrumentation) throws ReflectiveOperationException {
        if (System.getProperty("java.specification.version").startsWith("1.")) {
            return;
        }
        Object base = Class.class.getMethod("getModule").invoke(Object.class);
        Set<Object> own = Collections.singleton(Class.class.getMethod("getModule").invoke(Guard.class));
        Map<String, Set<Object>> opens = new HashMap<>();
        for (String name : new String[] {"java.io", "java.lang", "sun.nio.fs"}) {
            opens.put(name, own);
        }
        Map<?, ?> none = Collections.emptyMap();
        Instrumentation.class
                .getMethod("redefineModule", base.getClass(), Set.class, Map.class, Map.class, Set.class, Map.class)
                .invoke(instrumentation, base, own, none, opens, Collections.emptySet(), none);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
        if (loader != null || !table.containsKey(name)) {
            return null;
        }
        try {
            Rewriter rewriter = new Rewriter(name, bytes);
            byte[] hooked = rewriter.rewrite();
            missing.removeAll(rewriter.found);
            return hooked;
        } catch (IOException unknownForm) {
            return null;
        }
    }

    private final class Rewriter extends ClassRewriter {
        private static final int ACONST_NULL = 0x01;
        private static final int BIPUSH = 0x10;
        private static final int ILOAD = 0x15;
        private static final int ALOAD = 0x19;
        private static final int ALOAD_0 = 0x2a;
        private static final int ASTORE_0 = 0x4b;
        private static final int POP = 0x57;
        private static final int DUP = 0x59;
        private static final int ARETURN = 0xb0;
        private static final int INVOKESTATIC = 0xb8;
        private static final int CHECKCAST = 0xc0;

        final List<String> found = new ArrayList<>();
        private final String owner;
        private final ByteArrayOutputStream code = new ByteArrayOutputStream();
        private Kind kind;

        Rewriter(String owner, byte[] bytes) {
            super(bytes, ARGUMENTS + 2, ARETURN);
            this.owner = owner;
        }

        @Override
        byte[] prologue(String name, String descriptor) throws IOException {
            for (Map.Entry<String, Kind> hook : table.get(owner).entrySet()) {
                if ((name + descriptor).startsWith(hook.getKey())) {
                    found.add(owner + "." + hook.getKey());
                    kind = hook.getValue();
                    code.reset();
                    if (kind != Kind.TEMPORARY_NAME) {
                        callGuard(descriptor);
                    }
                    return code.toByteArray();
                }
            }
            return null;
        }

        private void callGuard(String descriptor) throws IOException {
            boolean isStatic = Modifier.isStatic(methodModifiers);
            code.write(isStatic ? ACONST_NULL : ALOAD_0);
            for (int passed = 0, at = 1; passed < ARGUMENTS; passed++) {
                char type = descriptor.charAt(at);
                if ("L[IZ".indexOf(type) < 0) {
                    // The end of the arguments, or one that no check needs.
                    code.write(ACONST_NULL);
                    continue;
                }
                boolean isNumber = type == 'I' || type == 'Z';
                code.write(isNumber ? ILOAD : ALOAD);
                code.write(isStatic ? passed : passed + 1);
                if (isNumber) {
                    write(INVOKESTATIC, addMethod("java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;"));
                }
                at = isNumber ? at + 1 : descriptor.indexOf(';', at) + 1;
            }
            code.write(BIPUSH);
            code.write(kind.ordinal());
            String objects = String.join("", Collections.nCopies(ARGUMENTS + 1, OBJECT));
            write(INVOKESTATIC, addMethod(GUARD, "check", "(" + objects + "I)" + OBJECT));
            if (kind.replacesReceiver()) {
                write(CHECKCAST, thisClass);
            }
            code.write(kind.replacesReceiver() ? ASTORE_0 : POP);
            code.write(new byte[-code.size() & 3]);
        }

        @Override
        byte[] epilogue() throws IOException {
            if (kind != Kind.TEMPORARY_NAME) {
                return null;
            }
            code.write(DUP);
            write(INVOKESTATIC, addMethod(GUARD, "checkTemporary", "(Ljava/io/File;)V"));
            return code.toByteArray();
        }

        private void write(int instruction, short constant) {
            code.write(instruction);
            code.write(constant >> 8);
            code.write(constant);
        }
    }
}
