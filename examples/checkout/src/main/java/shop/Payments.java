package shop;

/** Checks cards, splits bills and works out refunds. */
public final class Payments {
    private Payments() {}

    /** The Luhn check, on 12 to 19 digits with any spaces between them. */
    public static boolean isCardNumber(String number) {
        String digits = number.replace(" ", "");
        if (digits.length() < 12 || digits.length() > 19) {
            return false;
        }
        int sum = 0;
        boolean doubled = false;
        for (int i = digits.length() - 1; i >= 0; i--) {
            int digit = Character.digit(digits.charAt(i), 10);
            if (digit < 0) {
                return false;
            }
            if (doubled) {
                digit = digit > 4 ? digit * 2 - 9 : digit * 2;
            }
            sum += digit;
            doubled = !doubled;
        }
        return sum % 10 == 0;
    }

    /** Monthly payments that add up to the total; the odd cents are paid first. */
    public static long[] instalments(long total, int months) {
        if (months < 1 || months > 24) {
            throw new IllegalArgumentException("cannot pay over " + months + " months");
        }
        long[] payments = new long[months];
        for (int month = 0; month < months; month++) {
            payments[month] = total / months;
            if (month < total % months) {
                payments[month]++;
            }
        }
        return payments;
    }

    /** Everything for 14 days, half until day 30; opened goods lose a tenth. */
    public static long refund(long paid, int daysSinceDelivery, boolean opened) {
        if (daysSinceDelivery > 30) {
            return 0;
        }
        long refund = daysSinceDelivery <= 14 ? paid : paid / 2;
        return opened ? refund - refund / 10 : refund;
    }
}
