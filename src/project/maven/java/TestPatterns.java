package mutility.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Surefire's patterns for tests. They are matched here because they may hold Java's regular expressions. */
final class TestPatterns {
    private static final String REGEX = "%regex[";

    private final List<Pattern> includes = new ArrayList<>();
    private final List<Pattern> excludes = new ArrayList<>();
    /** Regular expressions for tests, in the form that the runner's MethodFilter reads. */
    private final List<String> includedMethods = new ArrayList<>();
    private final List<String> excludedMethods = new ArrayList<>();
    private boolean includesByMethod;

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
        String classes = parts[0].trim().isEmpty() ? ".*" : regex ? parts[0].trim() : ant(parts[0].trim());
        boolean byMethod = parts.length > 1;
        String tests = "(?:" + classes + ")#(?:" + (!byMethod ? ".*" : regex ? parts[1] : methods(parts[1])) + ")";
        if (!exclude) {
            includes.add(Pattern.compile(classes));
            includedMethods.add(tests);
            includesByMethod |= byMethod;
        } else if (byMethod) {
            excludedMethods.add(tests);
        } else {
            excludes.add(Pattern.compile(classes));
        }
    }

    /** The regular expression for names joined with "+". A parameterized test runs whole or not at all. */
    private static String methods(String names) {
        return Stream.of(names.split("\\+"))
                .map(name -> wildcards(name.trim().replaceFirst("[\\[(].*", "")))
                .collect(Collectors.joining("|"));
    }

    String includedMethods() {
        return includesByMethod ? String.join("|", includedMethods) : "";
    }

    String excludedMethods() {
        return String.join("|", excludedMethods);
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

    /** The binary names of the matching classes in a folder or a jar. */
    List<String> select(File entry) throws IOException {
        if (entry.isDirectory()) {
            try (Stream<Path> files = Files.walk(entry.toPath())) {
                return select(files.map(file -> entry.toPath().relativize(file).toString()));
            }
        } else if (entry.isFile()) {
            try (ZipFile jar = new ZipFile(entry)) {
                return select(jar.stream().map(ZipEntry::getName));
            }
        }
        return new ArrayList<>();
    }

    private List<String> select(Stream<String> files) {
        return files.filter(file -> file.endsWith(".class"))
                .filter(file -> (includes.isEmpty() || matches(includes, file)) && !matches(excludes, file))
                .map(file -> file.substring(0, file.length() - ".class".length()).replace('/', '.'))
                .collect(Collectors.toList());
    }

    private static boolean matches(List<Pattern> patterns, String file) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(file).matches());
    }
}
