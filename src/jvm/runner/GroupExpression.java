package mutility.runner;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Surefire's expressions over categories, such as {@code a.Fast AND NOT a.Shaky}. A comma means OR. */
final class GroupExpression {
    private static final Pattern TOKEN = Pattern.compile("&&|\\|\\||[!(),]|[^\\s&|!(),]+");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Collection<String> names;

    private GroupExpression(Collection<String> names) {
        this.names = names;
    }

    /** Whether a test that is in the categories with these names matches one of the expressions. */
    static boolean matches(List<String> expressions, Collection<String> names) {
        GroupExpression reader = new GroupExpression(names);
        for (Matcher token = TOKEN.matcher(String.join(",", expressions)); token.find(); ) {
            reader.tokens.add(token.group());
        }
        return reader.any();
    }

    private boolean any() {
        boolean value = all();
        while (skip(",") || skip("||") || skip("OR")) {
            value |= all();
        }
        return value;
    }

    private boolean all() {
        boolean value = one();
        while (skip("&&") || skip("AND")) {
            value &= one();
        }
        return value;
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
        if (token == null) {
            return false;
        }
        String wanted = token.replaceFirst("\\.class$", "");
        return names.contains(wanted) || wanted.contains("*") && names.stream().anyMatch(name -> name.matches(wanted));
    }

    private boolean skip(String token) {
        return token.equalsIgnoreCase(tokens.peek()) && tokens.poll() != null;
    }
}
