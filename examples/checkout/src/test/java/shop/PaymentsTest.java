package shop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PaymentsTest {
    @Test
    void acceptsAValidCard() {
        assertTrue(Payments.isCardNumber("4111 1111 1111 1111"));
        assertTrue(Payments.isCardNumber("5555 5555 5555 4444"));
    }

    @Test
    void rejectsAMistypedCard() {
        assertFalse(Payments.isCardNumber("4111 1111 1111 1112"));
        assertFalse(Payments.isCardNumber("4111"));
    }

    @Test
    void oddCentsArePaidFirst() {
        assertArrayEquals(new long[] {334, 333, 333}, Payments.instalments(1000, 3));
    }

    @Test
    void refusesToPayOverNoMonths() {
        assertThrows(IllegalArgumentException.class, () -> Payments.instalments(1000, 0));
    }
}
