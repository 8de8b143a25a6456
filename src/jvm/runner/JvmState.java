package mutility.runner;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The JDK's own global settings, which a new class loader does not reset. */
final class JvmState {
    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
    private final InputStream in = System.in;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;

    /** Whether they are as they were when this object was made. */
    boolean holds() {
        return properties.equals(System.getProperties())
                && locale.equals(Locale.getDefault())
                && displayLocale.equals(Locale.getDefault(Locale.Category.DISPLAY))
                && formatLocale.equals(Locale.getDefault(Locale.Category.FORMAT))
                && zone.equals(TimeZone.getDefault())
                && in == System.in
                && out == System.out
                && err == System.err;
    }

    /** Puts them back as they were when this object was made. */
    void restore() {
        Thread.interrupted();
        if (holds()) {
            return;
        }
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
        Locale.setDefault(Locale.Category.FORMAT, formatLocale);
        TimeZone.setDefault(zone);
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
    }
}
