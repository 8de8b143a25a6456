package mutility.runner;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Surefire's expressions over categories and groups, such as {@code a.Fast AND NOT a.Shaky}. A comma means OR. As in
 * Surefire, no operator binds more tightly than another, so {@code a AND b OR c} means {@code a AND (b OR c)}.
 */
final class GroupExpression {
    private static final Pattern TOKEN = Pattern.compile("&&|\\|\\||[!(),]|[^\\s&|!(),]+");
    private static final Pattern OPERATOR = Pattern.compile("&&|\\|\\||!|\\bNOT[\\s(]|[\\s)](?i:AND|OR)[\\s(]");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Predicate<String> isIn;

    private GroupExpression(Predicate<String> isIn) {
        this.isIn = isIn;
    }

    /** Whether any of these is more than a name. */
    static boolean hasOperator(List<String> expressions) {
        return expressions.stream().anyMatch(expression -> OPERATOR.matcher(expression).find());
    }

    /** Whether a build runs a test, given which of the names in its expressions the test {@code isIn}. */
    static boolean chooses(List<String> included, List<String> excluded, Predicate<String> isIn) {
        return (included.isEmpty() || matches(included, isIn)) && !matches(excluded, isIn);
    }

    private static boolean matches(List<String> expressions, Predicate<String> isIn) {
        GroupExpression reader = new GroupExpression(isIn);
        for (Matcher token = TOKEN.matcher(String.join(",", expressions)); token.find(); ) {
            reader.tokens.add(token.group());
        }
        return reader.any();
    }

    private boolean any() {
        boolean value = one();
        if (skip("&&") || skip("AND")) {
            return value & any();
        }
        return skip(",") || skip("||") || skip("OR") ? value | any() : value;
    }

    private boolean one() {
        if (skip("!") || skip("NOT")) {
            return !one();
        }
        if (skip("(")) {
            boolean value = any();
            skip(")");
            return value;
        }
        String token = tokens.poll();
        return token != null && isIn.test(token.replaceFirst("\\.class$", ""));
    }

    private boolean skip(String token) {
        return token.equalsIgnoreCase(tokens.peek()) && tokens.poll() != null;
    }
}
