package mutility.runner;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.lang.model.SourceVersion;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A warm javac that compiles sources held in memory and answers with the errors. */
public final class Compiler {
    private static final int COMPILED = 1;
    /** In Java 8, a file manager keeps the class path and the output folder of its first compilation. */
    private static final boolean FILES_ARE_REUSABLE = SourceVersion.latest() != SourceVersion.RELEASE_8;

    /** Text that stands in for the file at a real path, which annotation processors may look at. */
    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(String path, String text) {
            super(new File(path).toURI(), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    /** Kept between compilations, since opening the jars is most of a small one's cost. */
    private StandardJavaFileManager files;

    private Compiler() {}

    public static void main(String[] args) throws IOException {
        Compiler compiler = new Compiler();
        Channel channel = new Channel(args);
        while (true) {
            channel.send(compiler.compile(channel.receive()));
        }
    }

    private Channel.Reply compile(Channel.Message request) throws IOException {
        List<String> options = request.readTexts();
        List<Source> sources = new ArrayList<>();
        for (int left = request.readInt(); left > 0; left--) {
            sources.add(new Source(request.readText(), request.readText()));
        }
        if (files == null) {
            files = javac.getStandardFileManager(null, Locale.ROOT, null);
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StringWriter output = new StringWriter();
        boolean compiled = false;
        try {
            JavaCompiler.CompilationTask task = javac.getTask(output, files, diagnostics, options, null, sources);
            task.setLocale(Locale.ROOT);
            compiled = task.call();
        } catch (RuntimeException | StackOverflowError crash) {
            output.append(crash.toString());
        }
        if (!FILES_ARE_REUSABLE) {
            files.close();
            files = null;
        }
        Channel.Reply reply = new Channel.Reply(COMPILED).putInt(compiled ? 1 : 0).putText(output.toString());
        for (Diagnostic<? extends JavaFileObject> error : diagnostics.getDiagnostics()) {
            if (error.getKind() == Diagnostic.Kind.ERROR) {
                reply.putInt(indexOf(sources, error.getSource())).putLong(error.getPosition());
                reply.putText(error.getMessage(Locale.ROOT));
            }
        }
        return reply;
    }

    private static int indexOf(List<Source> sources, JavaFileObject file) {
        for (int i = 0; file != null && i < sources.size(); i++) {
            if (sources.get(i).toUri().equals(file.toUri())) {
                return i;
            }
        }
        return -1;
    }
}
