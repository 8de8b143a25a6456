package shop;

import java.time.LocalDate;

/** A percentage off, up to a cap, for orders of a minimum value placed on or before the last day. */
public record Coupon(int percent, long cap, long minimumOrder, LocalDate lastDay) {
    public long discount(long subtotal, LocalDate today) {
        if (today.isAfter(lastDay) || subtotal < minimumOrder) {
            return 0;
        }
        return Math.min(subtotal * percent / 100, cap);
    }
}
