import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/** Compiles each file alone, and prints a line for it: its first error, or nothing. */
public class Check {
    /** The arguments are a classpath, an output folder and the files. */
    public static void main(String[] arguments) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> options = List.of("-cp", arguments[0], "-d", arguments[1], "-proc:none", "-nowarn");
        for (int i = 2; i < arguments.length; i++) {
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            javac.getTask(null, files, found, options, null, files.getJavaFileObjects(arguments[i])).call();
            System.out.println(found.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(error -> error.getMessage(Locale.ROOT).replaceAll("\\s+", " "))
                .findFirst().orElse(""));
        }
    }
}
