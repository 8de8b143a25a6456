package mutility.runner;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Coverage in the JVMs that a test starts. mutility puts an empty file into each folder of classes. A child appends the
 * sites that it visits to the first that it finds, and the worker collects them after each test.
 */
final class ChildVisits implements IntUnaryOperator {
    private static final String RESOURCE = "mutility/runner/child-visits";

    /** Null, except in a worker. */
    private static List<File> files;

    private final BitSet seen = new BitSet();
    private final OutputStream out;

    private ChildVisits(File file) throws IOException {
        out = new FileOutputStream(file, true);
    }

    /** Says that this JVM is a worker. */
    static void collectHere() throws IOException, URISyntaxException {
        files = new ArrayList<>();
        for (URL file : Collections.list(ChildVisits.class.getClassLoader().getResources(RESOURCE))) {
            files.add(new File(file.toURI()));
        }
    }

    /** What takes each visited site and switches no mutant on, or null unless this JVM is a child whose visits count. */
    static IntUnaryOperator ifInChild() {
        URL file = files == null ? ChildVisits.class.getResource("/" + RESOURCE) : null;
        try {
            return file == null ? null : new ChildVisits(new File(file.toURI()));
        } catch (IOException | URISyntaxException | IllegalArgumentException packedIntoAJar) {
            return null;
        }
    }

    @Override
    public synchronized int applyAsInt(int site) {
        if (site >= 0 && !seen.get(site)) {
            seen.set(site);
            try {
                // At once, since the test may kill this process.
                out.write(ByteBuffer.allocate(Integer.BYTES).putInt(site).array());
            } catch (IOException full) {
                throw new IllegalStateException(full);
            }
        }
        return -1;
    }

    /** The sites that children have visited since the last call. */
    static List<Integer> drain() {
        List<Integer> sites = new ArrayList<>();
        for (File file : files) {
            try {
                ByteBuffer numbers = ByteBuffer.wrap(Files.readAllBytes(file.toPath()));
                new FileOutputStream(file).close();
                while (numbers.remaining() >= Integer.BYTES) {
                    sites.add(numbers.getInt());
                }
            } catch (IOException deletedByATest) {
                continue;
            }
        }
        return sites;
    }
}
