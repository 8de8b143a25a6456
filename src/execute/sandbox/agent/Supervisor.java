package mutility.agent;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** Asks mutility whether something may be done. Without an answer it may not. */
final class Supervisor {
    static final int CREATE = 0;
    static final int WRITE = 1;
    static final int DELETE = 2;
    static final int SET_ATTRIBUTES = 3;
    static final int HARD_LINK = 4;
    static final int MOVE = 5;
    static final int BIND = 6;
    static final int CONNECT = 7;
    static final int SIGNAL = 8;
    static final int START_PROCESS = 9;

    /** Flags for a path: a link at its end is followed, a missing file is made, and writing appends. */
    static final int FOLLOWS = 1;
    static final int CREATES = 2;
    static final int APPENDS = 4;

    private static final byte[] NOTHING = {};

    private final Charset fileNames = Charset.forName(System.getProperty("sun.jnu.encoding"));
    private final OutputStream questions;
    private final InputStream answers;

    /** Opens the named pipes in a folder. */
    Supervisor(String folder) throws IOException {
        questions = new FileOutputStream(folder + "/questions");
        answers = new FileInputStream(folder + "/answers");
    }

    boolean permits(int kind, int number) {
        return ask(kind, number, NOTHING, NOTHING);
    }

    boolean permits(int kind, String path, int flags) {
        return ask(kind, flags, path.getBytes(fileNames), NOTHING);
    }

    boolean permitsMove(String from, String to) {
        return ask(MOVE, 0, from.getBytes(fileNames), to.getBytes(fileNames));
    }

    boolean permitsConnection(InetAddress host, int port) {
        return ask(CONNECT, port, host.getAddress(), NOTHING);
    }

    private synchronized boolean ask(int kind, int number, byte[] first, byte[] second) {
        int length = 4 * Integer.BYTES + first.length + second.length;
        ByteBuffer question = ByteBuffer.allocate(Integer.BYTES + length).putInt(length).putInt(kind).putInt(number);
        question.putInt(first.length).put(first).putInt(second.length).put(second);
        try {
            questions.write(question.array());
            return answers.read() == 1;
        } catch (IOException gone) {
            return false;
        }
    }
}
