package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shop.Pricing.Invoice;
import shop.Shipping.Zone;

class PricingTest {
    private static final LocalDate TODAY = LocalDate.of(2025, 3, 10);

    private final Pricing pricing = new Pricing(200);

    private static Cart cartWorth(long cents) {
        Cart cart = new Cart();
        cart.add(new Item("pot", cents, 1, 900));
        return cart;
    }

    @Test
    void taxesGoodsAndShipping() {
        Invoice invoice = pricing.invoice(cartWorth(2000), null, Zone.DOMESTIC, TODAY);
        assertEquals(new Invoice(2000, 0, 490, 498), invoice);
        assertEquals(2988, invoice.total());
    }

    @Test
    void exportsAreFreeOfTax() {
        assertEquals(0, pricing.invoice(cartWorth(2000), null, Zone.OVERSEAS, TODAY).tax());
    }

    @Test
    void appliesACoupon() {
        Coupon coupon = new Coupon(10, 2000, 3000, TODAY.plusDays(5));
        assertEquals(800, pricing.invoice(cartWorth(8000), coupon, Zone.DOMESTIC, TODAY).discount());
    }

    @Test
    void ignoresAnExpiredCoupon() {
        assertEquals(0, new Coupon(10, 2000, 3000, TODAY.minusDays(1)).discount(8000, TODAY));
    }

    @ParameterizedTest
    @CsvSource({"9, 0", "10, 50", "20, 100", "60, 720"})
    void discountsBulkOrders(int quantity, long discount) {
        assertEquals(discount, Pricing.bulkDiscount(new Item("cup", 100, quantity, 200)));
    }
}
