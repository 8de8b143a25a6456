package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class CartTest {
    private final Cart cart = new Cart();

    private static Item tea(int quantity) {
        return new Item("tea", 450, quantity, 100);
    }

    @Test
    void mergesLinesOfOneProduct() {
        cart.add(tea(2));
        cart.add(tea(3));
        assertEquals(List.of(tea(5)), cart.items());
    }

    @Test
    void weighsAllItsLines() {
        cart.add(tea(2));
        cart.add(new Item("pot", 2400, 1, 900));
        assertEquals(1100, cart.grams());
    }

    @Test
    void removesPartOfALine() {
        cart.add(tea(5));
        cart.remove("tea", 2);
        assertEquals(List.of(tea(3)), cart.items());
    }

    @Test
    void cannotRemoveWhatItDoesNotHold() {
        assertFalse(cart.remove("tea", 1));
    }

    @Test
    void refusesAnEmptyLine() {
        assertThrows(IllegalArgumentException.class, () -> tea(0));
    }
}
