package mutility.runner;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A clock that runs ahead, to show whether a generated test would pass on another day. Each public method stands in for
 * the static method of the JDK whose class and name it has in its own name.
 */
public final class Later {
    /** How far it is ahead, in milliseconds. Classes that are loaded while this is 0 keep the real clock. */
    static volatile long ahead;

    private static final class Redirector extends ClassRewriter {
        /** The calls that {@code risky_methods.rs} takes for reading the clock. */
        private static final Pattern READING = Pattern.compile("java/lang/System.currentTimeMillis"
                + "|java/time/(Clock|InstantSource).system|[^.]*/time/[^.]*\\.now\\((?!.*Clock)"
                + "|java/util/\\w*Calendar.getInstance|java/util/(Date|GregorianCalendar).<init>\\((?![IJ])");

        Redirector(byte[] original) {
            super(original);
        }

        @Override
        void begin() throws IOException {
            for (Map.Entry<Integer, String> call : calls().entrySet()) {
                if (READING.matcher(call.getValue()).lookingAt()) {
                    // The bare class, the method and its descriptor.
                    String[] parts = call.getValue().replaceFirst("^[^.]*/", "").split("\\.|(?=\\()");
                    if (Arrays.stream(Later.class.getMethods()).noneMatch(it -> is(it, parts[1] + parts[0], parts[2]))) {
                        throw new IOException("the clock cannot be set for " + call.getValue());
                    }
                    redirect(call.getKey(), "mutility/runner/Later", parts[1] + parts[0], parts[2]);
                }
            }
        }

        private static boolean is(Method method, String name, String descriptor) {
            MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
            return method.getName().equals(name) && type.toMethodDescriptorString().equals(descriptor);
        }
    }

    private Later() {}

    /** A class file that reads this clock. It throws if the class reads the time in a way that has no stand-in. */
    static byte[] redirect(byte[] original) throws IOException {
        return ahead == 0 ? original : new Redirector(original).rewrite();
    }

    public static long currentTimeMillisSystem() {
        return System.currentTimeMillis() + ahead;
    }

    public static Calendar getInstanceCalendar() {
        Calendar calendar = Calendar.getInstance();
        calendar.setTimeInMillis(currentTimeMillisSystem());
        return calendar;
    }

    public static Clock systemClock(ZoneId zone) {
        return Clock.offset(Clock.system(zone), Duration.ofMillis(ahead));
    }

    public static Clock systemUTCClock() {
        return systemClock(Clock.systemUTC().getZone());
    }

    public static Clock systemDefaultZoneClock() {
        return systemClock(ZoneId.systemDefault());
    }

    public static Instant nowInstant() {
        return Instant.now(systemUTCClock());
    }

    public static Year nowYear() {
        return Year.now(systemDefaultZoneClock());
    }

    public static YearMonth nowYearMonth() {
        return YearMonth.now(systemDefaultZoneClock());
    }

    public static LocalTime nowLocalTime() {
        return LocalTime.now(systemDefaultZoneClock());
    }

    public static LocalDate nowLocalDate() {
        return LocalDate.now(systemDefaultZoneClock());
    }

    public static LocalDateTime nowLocalDateTime() {
        return LocalDateTime.now(systemDefaultZoneClock());
    }

    public static OffsetDateTime nowOffsetDateTime() {
        return OffsetDateTime.now(systemDefaultZoneClock());
    }

    public static ZonedDateTime nowZonedDateTime() {
        return ZonedDateTime.now(systemDefaultZoneClock());
    }
}
