package mutility.agent;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.charset.Charset;

/** Asks mutility whether something may be done. Without an answer it may not. The fields are those of {@code agent.rs}. */
final class Supervisor {
    static final String CREATE = "create";
    static final String WRITE = "write";
    static final String DELETE = "delete";
    static final String SET_ATTRIBUTES = "set_attributes";
    static final String HARD_LINK = "hard_link";
    /** These two are always permitted, and only reported. */
    static final String READ = "read";
    static final String INSPECT = "inspect";

    /** Flags for a path: a link at its end is followed, a missing file is made, and writing appends. */
    static final int FOLLOWS = 1;
    static final int CREATES = 2;
    static final int APPENDS = 4;

    private final Charset fileNames = Charset.forName(System.getProperty("sun.jnu.encoding"));
    private final OutputStream questions;
    private final InputStream answers;

    /** Opens the named pipes in a folder. */
    Supervisor(String folder) throws IOException {
        questions = new FileOutputStream(folder + "/questions");
        answers = new FileInputStream(folder + "/answers");
    }

    boolean permits(String action, String path, int flags) {
        Message file = new Message().put("action", action).put("path", path.getBytes(fileNames));
        file.put("follow", (flags & FOLLOWS) != 0).put("create", (flags & CREATES) != 0);
        return ask(file.put("append", (flags & APPENDS) != 0).as("file"));
    }

    boolean permitsMove(String from, String to) {
        return ask(new Message().put("from", from.getBytes(fileNames)).put("to", to.getBytes(fileNames)).as("move"));
    }

    boolean permitsBinding(int port) {
        return ask(new Message().put("port", port & 0xffff).as("bind"));
    }

    boolean permitsConnection(InetAddress host, int port) {
        return ask(new Message().put("host", host.getAddress()).put("port", port & 0xffff).as("connect"));
    }

    boolean permitsSignal(long process) {
        return ask(new Message().put("process", process).as("signal"));
    }

    boolean permitsStart() {
        return ask(new Message().as("start"));
    }

    private synchronized boolean ask(Message question) {
        try {
            questions.write(question.encode());
            return answers.read() == 1;
        } catch (IOException gone) {
            return false;
        }
    }
}
