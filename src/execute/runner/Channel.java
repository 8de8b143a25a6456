package mutility.runner;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Length-prefixed messages to and from mutility over a loopback socket, which leaves the standard
 * streams to the tests. The JVM halts when the other end goes away.
 */
final class Channel {
    /** A message from mutility. */
    static final class Message extends DataInputStream {
        Message(byte[] bytes) {
            super(new ByteArrayInputStream(bytes));
        }

        String readText() throws IOException {
            byte[] bytes = new byte[readInt()];
            readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8);
        }

        List<String> readTexts() throws IOException {
            List<String> texts = new ArrayList<>();
            for (int left = readInt(); left > 0; left--) {
                texts.add(readText());
            }
            return texts;
        }
    }

    /** A message to mutility, built field by field. */
    static final class Reply {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Reply(int tag) {
            putInt(0); // The length goes here.
            putInt(tag);
        }

        Reply putInt(int value) {
            for (int shift = 24; shift >= 0; shift -= 8) {
                bytes.write(value >>> shift);
            }
            return this;
        }

        Reply putLong(long value) {
            return putInt((int) (value >>> 32)).putInt((int) value);
        }

        Reply putText(String text) {
            return putBlob(text.getBytes(StandardCharsets.UTF_8));
        }

        Reply putBlob(byte[] blob) {
            putInt(blob.length);
            bytes.write(blob, 0, blob.length);
            return this;
        }

        void putFields(Reply other) {
            byte[] fields = other.fields();
            bytes.write(fields, 0, fields.length);
        }

        /** What was put in after the tag. */
        byte[] fields() {
            return Arrays.copyOfRange(bytes.toByteArray(), 8, bytes.size());
        }
    }

    private final DataInputStream in;
    private final OutputStream out;

    /** Connects with the port and the token that mutility passed as arguments. */
    Channel(String[] args) throws IOException {
        Socket socket = connect(args);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new BufferedOutputStream(socket.getOutputStream());
        // Nothing is ever sent on this one, so its end is noticed even while a test hangs.
        InputStream lifeline = connect(args).getInputStream();
        Thread watch = new Thread("mutility-lifeline") {
            @Override
            public void run() {
                try {
                    lifeline.read();
                } catch (IOException closed) {
                    // The same as the end of the stream.
                } finally {
                    Runtime.getRuntime().halt(0);
                }
            }
        };
        watch.setDaemon(true);
        watch.start();
    }

    private static Socket connect(String[] args) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        socket.connect(new InetSocketAddress(loopback, Integer.parseInt(args[0])));
        socket.setTcpNoDelay(true);
        socket.getOutputStream().write(ByteBuffer.allocate(8).putLong(Long.parseLong(args[1])).array());
        return socket;
    }

    Message receive() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new Message(bytes);
    }

    /** Sends a message, and those queued before it. */
    void send(Reply reply) {
        write(reply, true);
    }

    /** Keeps a message for the next {@link #send}, since a write costs more than many a test. */
    void queue(Reply reply) {
        write(reply, false);
    }

    private synchronized void write(Reply reply, boolean flush) {
        byte[] bytes = reply.bytes.toByteArray();
        ByteBuffer.wrap(bytes).putInt(bytes.length - 4);
        try {
            out.write(bytes);
            if (flush) {
                out.flush();
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }
}
