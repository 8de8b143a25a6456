package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.LocalDate;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shop.Shipping.Zone;

class ShippingTest {
    @ParameterizedTest
    @CsvSource({"DOMESTIC, 800, 490", "DOMESTIC, 2500, 590", "CONTINENT, 2500, 1290", "OVERSEAS, 800, 1990"})
    void chargesByZoneAndWeight(Zone zone, int grams, long cost) {
        assertEquals(cost, Shipping.cost(zone, grams, 1000));
    }

    @Test
    void largeDomesticOrdersShipFree() {
        assertEquals(0, Shipping.cost(Zone.DOMESTIC, 3000, 7500));
    }

    @Test
    void heavyParcelsNeverShipFree() {
        assertTrue(Shipping.cost(Zone.DOMESTIC, 25_000, 7500) > 0);
    }

    @Test
    void parcelsRestAtTheWeekend() {
        LocalDateTime friday = LocalDateTime.of(2025, 3, 14, 9, 0);
        assertEquals(LocalDate.of(2025, 3, 18), Shipping.arrival(Zone.DOMESTIC, friday));
    }

    @Test
    void eveningOrdersLeaveTheNextDay() {
        LocalDateTime monday = LocalDateTime.of(2025, 3, 10, 19, 30);
        assertEquals(LocalDate.of(2025, 3, 17), Shipping.arrival(Zone.CONTINENT, monday));
    }
}
