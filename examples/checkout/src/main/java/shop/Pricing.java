package shop;

import java.time.LocalDate;

/** Turns a cart into the amount to pay. */
public final class Pricing {
    /** The parts of a bill, in cents. */
    public record Invoice(long goods, long discount, long shipping, long tax) {
        public long total() {
            return goods - discount + shipping + tax;
        }
    }

    private final int taxPerMille;

    public Pricing(int taxPerMille) {
        this.taxPerMille = taxPerMille;
    }

    public Invoice invoice(Cart cart, Coupon coupon, Shipping.Zone zone, LocalDate today) {
        long goods = 0;
        for (Item item : cart.items()) {
            goods += item.total() - bulkDiscount(item);
        }
        long discount = coupon == null ? 0 : coupon.discount(goods, today);
        long shipping = Shipping.cost(zone, cart.grams(), goods - discount);
        long taxable = zone == Shipping.Zone.OVERSEAS ? 0 : goods - discount + shipping;
        return new Invoice(goods, discount, shipping, tax(taxable));
    }

    /** 5% off from ten of a product, 12% off from fifty. */
    static long bulkDiscount(Item item) {
        if (item.quantity() >= 50) {
            return item.total() * 12 / 100;
        }
        if (item.quantity() >= 10) {
            return item.total() * 5 / 100;
        }
        return 0;
    }

    /** Half a cent rounds up. */
    long tax(long amount) {
        return (amount * taxPerMille + 500) / 1000;
    }
}
