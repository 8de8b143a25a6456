package mutility.runner;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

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
            byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
            putInt(encoded.length);
            bytes.write(encoded, 0, encoded.length);
            return this;
        }
    }

    private final BlockingQueue<byte[]> incoming = new LinkedBlockingQueue<>();
    private final OutputStream out;

    /** Connects with the port and the token that mutility passed as arguments. */
    Channel(String[] args) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        socket.connect(new InetSocketAddress(loopback, Integer.parseInt(args[0])));
        socket.setTcpNoDelay(true);
        out = socket.getOutputStream();
        new DataOutputStream(out).writeLong(Long.parseLong(args[1]));
        DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        Thread reader = new Thread("mutility-channel") {
            @Override
            public void run() {
                readUntilClosed(in);
            }
        };
        reader.setDaemon(true);
        reader.start();
    }

    private void readUntilClosed(DataInputStream in) {
        try {
            while (true) {
                byte[] bytes = new byte[in.readInt()];
                in.readFully(bytes);
                incoming.add(bytes);
            }
        } catch (IOException closed) {
            // The ordinary way for a worker to end.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    Message receive() {
        while (true) {
            try {
                return new Message(incoming.take());
            } catch (InterruptedException leftOverFromATest) {
                continue;
            }
        }
    }

    synchronized void send(Reply reply) {
        byte[] bytes = reply.bytes.toByteArray();
        ByteBuffer.wrap(bytes).putInt(bytes.length - 4);
        try {
            out.write(bytes);
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }
}
