package mutility.agent;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.AccessDeniedException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Set;

/** What the JDK's hooked methods call first. A refusal looks to their callers like a lack of permission. */
public final class Guard {
    /** The kinds of hooked methods. Those of one kind take the same arguments. */
    enum Kind {
        FILE_CREATE,
        FILE_DELETE,
        FILE_RENAME,
        FILE_ATTRIBUTES,
        FILE_LIST,
        FILE_INSPECT,
        INPUT_STREAM,
        LIST,
        INSPECT,
        OUTPUT_STREAM,
        RANDOM_ACCESS,
        OPEN,
        CREATE,
        DELETE,
        COPY,
        MOVE,
        HARD_LINK,
        VIEW,
        STREAM_OPEN,
        STREAM_DELETE,
        STREAM_MOVE,
        STREAM_VIEW,
        SOCKET_FILE,
        BIND,
        CONNECT,
        START_PROCESS,
        SIGNAL,
        /** Hooked at its end, since its result is the name of the file. */
        TEMPORARY_NAME;

        /** Such methods of {@code File} fail by returning false, so their hook replaces {@code this}. */
        boolean replacesReceiver() {
            return compareTo(FILE_ATTRIBUTES) <= 0;
        }
    }

    private static final Kind[] KINDS = Kind.values();
    /** No file can be there, so whatever is done to it fails. */
    private static final File NOWHERE = new File("/dev/null/refused");
    /** The bit of {@code RandomAccessFile}'s mode. */
    private static final int READ_WRITE = 2;

    /** Whether mutility wants to hear of reading too. */
    static final boolean REPORTS_READS = Boolean.getBoolean("mutility.inputs");

    static Supervisor supervisor;

    private Guard() {}

    /** Takes a method's receiver, or null, and its first arguments. Gives the receiver to go on with. */
    public static Object check(Object self, Object a, Object b, Object c, Object d, int number) throws IOException {
        Kind kind = KINDS[number];
        if (kind.replacesReceiver()) {
            return permitsOnFile(kind, (String) field(self, "path"), a) ? self : NOWHERE;
        }
        switch (kind) {
            case FILE_LIST:
            case FILE_INSPECT:
                report(kind == Kind.FILE_LIST ? Supervisor.READ : Supervisor.INSPECT, field(self, "path"));
                break;
            case INPUT_STREAM:
            case LIST:
            case INSPECT:
                report(kind == Kind.INSPECT ? Supervisor.INSPECT : Supervisor.READ, a);
                break;
            case OUTPUT_STREAM:
                openStream((String) a, (Integer) b != 0 ? Supervisor.APPENDS : 0);
                break;
            case RANDOM_ACCESS:
                report(Supervisor.READ, a);
                if (((Integer) b & READ_WRITE) != 0) {
                    openStream((String) a, 0);
                }
                break;
            case OPEN:
                open(a, (Set<?>) b);
                break;
            case CREATE:
                require(Supervisor.CREATE, a, 0);
                break;
            case DELETE:
                require(Supervisor.DELETE, a, 0);
                break;
            case COPY:
                report(Supervisor.READ, a);
                if (c != null && Arrays.asList((Object[]) c).contains(StandardCopyOption.REPLACE_EXISTING)) {
                    require(Supervisor.DELETE, b, 0);
                }
                require(Supervisor.CREATE, b, 0);
                break;
            case MOVE:
                move(a, b);
                break;
            case HARD_LINK:
                require(Supervisor.HARD_LINK, b, 0);
                require(Supervisor.CREATE, a, 0);
                break;
            case VIEW:
                setAttributes(self, field(self, "file"));
                break;
            case STREAM_OPEN:
                open(inStream(self, a), (Set<?>) b);
                break;
            case STREAM_DELETE:
                require(Supervisor.DELETE, inStream(self, a), 0);
                break;
            case STREAM_MOVE:
                move(inStream(self, a), inStream(b, c));
                break;
            case STREAM_VIEW:
                Object file = field(self, "file");
                setAttributes(self, inStream(field(self, "this$0"), file != null ? file : "."));
                break;
            case SOCKET_FILE:
                require(Supervisor.CREATE, b, 0);
                break;
            case BIND:
            case CONNECT:
                usePort(kind, a, b, c, d);
                break;
            case START_PROCESS:
                if (!supervisor.permitsStart()) {
                    throw new IOException("Permission denied");
                }
                break;
            default:
                if (!supervisor.permitsSignal((Long) field(self, "pid"))) {
                    throw new IllegalStateException("Operation not permitted");
                }
        }
        return self;
    }

    /** Takes the name that {@code File.createTempFile} is about to use. */
    public static void checkTemporary(File file) throws IOException {
        if (!supervisor.permits(Supervisor.CREATE, file.getPath(), 0)) {
            throw new IOException("Permission denied");
        }
    }

    /** Paths are read from the field, since a call would count as an interaction with a mock. */
    private static boolean permitsOnFile(Kind kind, String path, Object argument) {
        if (path == null || path.isEmpty()) {
            return true;
        } else if (kind == Kind.FILE_RENAME) {
            String target = argument == null ? null : (String) field(argument, "path");
            return target == null || supervisor.permitsMove(path, target);
        } else if (kind == Kind.FILE_ATTRIBUTES) {
            return supervisor.permits(Supervisor.SET_ATTRIBUTES, path, Supervisor.FOLLOWS);
        }
        return supervisor.permits(kind == Kind.FILE_CREATE ? Supervisor.CREATE : Supervisor.DELETE, path, 0);
    }

    /** Takes a path as a string or a {@code Path}. Class files are far too many, and are tracked in another way. */
    private static void report(String action, Object path) {
        String name = !REPORTS_READS ? null : path instanceof String ? (String) path : isOnDisk(path) ? absolute(path) : null;
        if (name != null && !name.endsWith(".class")) {
            supervisor.permits(action, name, Supervisor.FOLLOWS);
        }
    }

    private static void openStream(String path, int flags) throws FileNotFoundException {
        if (!supervisor.permits(Supervisor.WRITE, path, flags | Supervisor.FOLLOWS | Supervisor.CREATES)) {
            throw new FileNotFoundException(path + " (Permission denied)");
        }
    }

    private static void open(Object path, Set<?> options) throws IOException {
        if (options == null) {
            return;
        }
        boolean appends = options.contains(StandardOpenOption.APPEND);
        boolean writes = appends || options.contains(StandardOpenOption.WRITE);
        if (!writes || options.contains(StandardOpenOption.READ)) {
            report(Supervisor.READ, path);
        }
        if (writes && options.contains(StandardOpenOption.CREATE_NEW)) {
            require(Supervisor.CREATE, path, 0);
        } else if (writes) {
            int flags = options.contains(LinkOption.NOFOLLOW_LINKS) ? 0 : Supervisor.FOLLOWS;
            flags |= options.contains(StandardOpenOption.CREATE) ? Supervisor.CREATES : 0;
            require(Supervisor.WRITE, path, appends ? flags | Supervisor.APPENDS : flags);
        }
        if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
            require(Supervisor.DELETE, path, 0);
        }
    }

    private static void setAttributes(Object view, Object path) throws IOException {
        require(Supervisor.SET_ATTRIBUTES, path, (Boolean) field(view, "followLinks") ? Supervisor.FOLLOWS : 0);
    }

    private static void move(Object from, Object to) throws IOException {
        if (isOnDisk(from) && isOnDisk(to) && !supervisor.permitsMove(absolute(from), absolute(to))) {
            throw new AccessDeniedException(from.toString(), to.toString(), null);
        }
    }

    private static void require(String kind, Object path, int flags) throws IOException {
        if (isOnDisk(path) && !supervisor.permits(kind, absolute(path), flags)) {
            throw new AccessDeniedException(path.toString());
        }
    }

    /** The hooked method itself refuses any other argument. */
    private static boolean isOnDisk(Object path) {
        return path != null && path.getClass().getName().equals("sun.nio.fs.UnixPath");
    }

    private static String absolute(Object path) {
        return ((Path) path).toAbsolutePath().toString();
    }

    /** The path of an entry of a {@code SecureDirectoryStream}. */
    private static Object inStream(Object stream, Object name) {
        if (stream == null || name == null) {
            return null;
        }
        return ((Path) field(field(stream, "ds"), "dir")).resolve(name.toString());
    }

    /** The socket classes differ in the order of their arguments. The first number is always the port. */
    private static void usePort(Kind kind, Object... arguments) throws IOException {
        InetAddress host = null;
        Integer port = null;
        for (Object argument : arguments) {
            host = argument instanceof InetAddress ? (InetAddress) argument : host;
            port = port == null && argument instanceof Integer ? (Integer) argument : port;
        }
        if (host == null) {
            return;
        }
        boolean binds = kind == Kind.BIND;
        if (!(binds ? supervisor.permitsBinding(port) : supervisor.permitsConnection(host, port))) {
            throw new SocketException("Permission denied");
        }
    }

    private static Object field(Object owner, String name) {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            // A subclass of the tests' own may have another field of that name.
            for (Field field : type.getClassLoader() == null ? type.getDeclaredFields() : new Field[0]) {
                if (field.getName().equals(name)) {
                    try {
                        field.setAccessible(true);
                        return field.get(owner);
                    } catch (IllegalAccessException closed) {
                        throw new IllegalStateException(closed);
                    }
                }
            }
        }
        throw new IllegalStateException("mutility does not know this JDK's " + owner.getClass().getName());
    }
}
