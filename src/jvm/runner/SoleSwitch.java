package mutility.runner;

import java.io.IOException;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * Stands in for {@link Switch} in classes that only ever run one mutant. Each {@link ProjectLoader} for such classes
 * defines a copy, in which the site is a constant. So the JVM's compiler drops all other switches and the probes.
 */
public final class SoleSwitch {
    private static final int SITE = ((IntSupplier) SoleSwitch.class.getClassLoader()).getAsInt();

    /** Has a woven class call this class where it can. */
    static final class Redirector extends ClassRewriter {
        private static final String SWITCH = "mutility/runner/Switch.";

        Redirector(byte[] woven) {
            super(woven);
        }

        @Override
        void begin() throws IOException {
            for (Map.Entry<Integer, String> call : calls().entrySet()) {
                for (String name : new String[] {"at", "same", "order"}) {
                    if (call.getValue().startsWith(SWITCH + name + "(")) {
                        String descriptor = call.getValue().substring(SWITCH.length() + name.length());
                        redirect(call.getKey(), "mutility/runner/SoleSwitch", name, descriptor);
                    }
                }
            }
        }
    }

    private SoleSwitch() {}

    public static boolean at(int site) {
        return site == SITE && Switch.at(site);
    }

    public static boolean same(int mutant, boolean constant, boolean value) {
        return value;
    }

    public static int order(int mutant, long left, long right) {
        return Long.compare(left, right);
    }

    public static double order(int mutant, float left, float right) {
        return Switch.order(mutant, left, right);
    }

    public static double order(int mutant, double left, double right) {
        return Switch.order(mutant, left, right);
    }
}
