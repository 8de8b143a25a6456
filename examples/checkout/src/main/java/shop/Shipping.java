package shop;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** What a parcel costs and when it arrives. */
public final class Shipping {
    public enum Zone { DOMESTIC, CONTINENT, OVERSEAS }

    private static final long FREE_FROM = 5000;
    private static final int HEAVY_GRAMS = 20_000;
    private static final int CUT_OFF_HOUR = 14;

    private Shipping() {}

    /** The first kilogram is in the base rate; each further one, started, costs extra. */
    public static long cost(Zone zone, int grams, long orderValue) {
        boolean heavy = grams > HEAVY_GRAMS;
        if (zone == Zone.DOMESTIC && orderValue >= FREE_FROM && !heavy) {
            return 0;
        }
        int extraKilograms = Math.max(0, (grams + 999) / 1000 - 1);
        long cost = switch (zone) {
            case DOMESTIC -> 490 + 50L * extraKilograms;
            case CONTINENT -> 990 + 150L * extraKilograms;
            case OVERSEAS -> 1990 + 600L * extraKilograms;
        };
        if (heavy) {
            cost += cost / 4;
        }
        return cost;
    }

    /** Parcels move on working days only, and orders after the cut-off leave a day later. */
    public static LocalDate arrival(Zone zone, LocalDateTime ordered) {
        int days = zone == Zone.DOMESTIC ? 2 : zone == Zone.CONTINENT ? 4 : 10;
        if (ordered.getHour() >= CUT_OFF_HOUR) {
            days++;
        }
        LocalDate date = ordered.toLocalDate();
        while (days > 0) {
            date = date.plusDays(1);
            if (date.getDayOfWeek() != DayOfWeek.SATURDAY && date.getDayOfWeek() != DayOfWeek.SUNDAY) {
                days--;
            }
        }
        return date;
    }
}
