package mutility.runner;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * Messages to and from mutility over a loopback socket, which leaves the standard
 * streams to the tests. The JVM halts when the other end goes away.
 */
final class Channel {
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
        return Message.decode(bytes);
    }

    /** Sends a message, and those queued before it. */
    void send(Message message) {
        write(message, true);
    }

    /** Keeps a message for the next {@link #send}, since a write costs more than many a test. */
    void queue(Message message) {
        write(message, false);
    }

    private synchronized void write(Message message, boolean flush) {
        try {
            out.write(message.encode());
            if (flush) {
                out.flush();
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }
}
