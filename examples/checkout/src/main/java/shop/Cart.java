package shop;

import java.util.ArrayList;
import java.util.List;

/** What a customer is about to buy, with one line for each product. */
public final class Cart {
    static final int MAX_PER_PRODUCT = 99;

    private final List<Item> items = new ArrayList<>();

    public void add(Item item) {
        int index = indexOf(item.sku());
        int quantity = item.quantity();
        if (index >= 0) {
            quantity += items.remove(index).quantity();
        }
        items.add(new Item(item.sku(), item.unitPrice(), Math.min(quantity, MAX_PER_PRODUCT), item.unitGrams()));
    }

    /** Takes some of a product out, and says whether the cart had it. */
    public boolean remove(String sku, int quantity) {
        int index = indexOf(sku);
        if (index < 0) {
            return false;
        }
        Item item = items.get(index);
        int left = item.quantity() - quantity;
        if (left > 0) {
            items.set(index, new Item(sku, item.unitPrice(), left, item.unitGrams()));
        } else {
            items.remove(index);
        }
        return true;
    }

    public List<Item> items() {
        return List.copyOf(items);
    }

    public int grams() {
        int grams = 0;
        for (Item item : items) {
            grams += item.grams();
        }
        return grams;
    }

    private int indexOf(String sku) {
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i).sku().equals(sku)) {
                return i;
            }
        }
        return -1;
    }
}
