package shop;

/** A line of an order. Prices are in cents. */
public record Item(String sku, long unitPrice, int quantity, int unitGrams) {
    public Item {
        if (unitPrice < 0 || quantity <= 0 || unitGrams < 0) {
            throw new IllegalArgumentException("bad order line for " + sku);
        }
    }

    public long total() {
        return unitPrice * quantity;
    }

    public int grams() {
        return unitGrams * quantity;
    }
}
