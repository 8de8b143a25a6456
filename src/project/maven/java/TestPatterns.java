package mutility.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Surefire's patterns for test classes. They are matched here because they may hold Java's regular expressions. */
final class TestPatterns {
    private static final String REGEX = "%regex[";

    private final List<Pattern> includes = new ArrayList<>();
    private final List<Pattern> excludes = new ArrayList<>();
    private final List<String> warnings;

    TestPatterns(List<String> warnings) {
        this.warnings = warnings;
    }

    /** Adds patterns that are separated by commas; one that starts with "!" excludes. */
    void add(String patterns, boolean exclude) {
        for (String pattern : patterns.split(",")) {
            pattern = pattern.trim();
            if (pattern.startsWith("!")) {
                addOne(pattern.substring(1).trim(), true);
            } else if (!pattern.isEmpty()) {
                addOne(pattern, exclude);
            }
        }
    }

    private void addOne(String pattern, boolean exclude) {
        boolean regex = pattern.startsWith(REGEX) && pattern.endsWith("]");
        String[] parts = (regex ? pattern.substring(REGEX.length(), pattern.length() - 1) : pattern).split("#", 2);
        if (parts.length > 1) {
            warnings.add("the pattern " + pattern + " names methods, but all tests of a class run");
            if (exclude) {
                return;
            }
        }
        String classes = parts[0].trim();
        (exclude ? excludes : includes).add(Pattern.compile(classes.isEmpty() ? ".*" : regex ? classes : ant(classes)));
    }

    /** The regular expression for a path with wildcards or a class name, either of which may lack its start. */
    private static String ant(String pattern) {
        String path = pattern.replace('\\', '/').replaceFirst("\\.(java|class)$", "").replaceFirst("^/", "");
        boolean anySuffix = path.endsWith(".*");
        path = (anySuffix ? path.substring(0, path.length() - 2) : path).replace('.', '/');
        String suffix = path.endsWith("/") ? ".*" : anySuffix ? "(/[^/]*)?\\.class" : "\\.class";
        return "(.*/)?" + wildcards(path) + suffix;
    }

    static String wildcards(String pattern) {
        StringBuilder regex = new StringBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            char c = pattern.charAt(at);
            if (pattern.startsWith("**/", at)) {
                regex.append("(.*/)?");
                at += 2;
            } else if (pattern.startsWith("**", at)) {
                regex.append(".*");
                at += 1;
            } else {
                regex.append(c == '*' ? "[^/]*" : c == '?' ? "[^/]" : Pattern.quote(String.valueOf(c)));
            }
        }
        return regex.toString();
    }

    /** The binary names of the matching classes in a folder. */
    List<String> select(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return new ArrayList<>();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            return files.map(file -> folder.relativize(file).toString())
                    .filter(file -> file.endsWith(".class"))
                    .filter(file -> (includes.isEmpty() || matches(includes, file)) && !matches(excludes, file))
                    .map(file -> file.substring(0, file.length() - ".class".length()).replace('/', '.'))
                    .collect(Collectors.toList());
        }
    }

    private static boolean matches(List<Pattern> patterns, String file) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(file).matches());
    }
}
