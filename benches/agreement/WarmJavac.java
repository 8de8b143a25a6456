import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles each file named on standard input, and answers whether it compiled. Takes an encoding and javac's options. */
public final class WarmJavac {
    private WarmJavac() {}

    public static void main(String[] args) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        List<String> options = Arrays.asList(args).subList(1, args.length);
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, null, Charset.forName(args[0]));
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String file = requests.readLine(); file != null; file = requests.readLine()) {
            answers.println(javac.getTask(null, files, null, options, null, files.getJavaFileObjects(file)).call());
            // It would otherwise remember the file's text.
            files.flush();
        }
    }
}
