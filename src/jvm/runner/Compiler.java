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

/** A warm javac that compiles sources held in memory and answers with the errors and the kinds of warning. */
public final class Compiler {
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

    private Message compile(Message request) throws IOException {
        List<String> options = request.list("options", String.class);
        List<Source> sources = new ArrayList<>();
        for (Message file : request.list("files", Message.class)) {
            sources.add(new Source(file.text("path"), file.text("text")));
        }
        // A file manager never forgets a patched module.
        boolean isPatching = options.contains("--patch-module");
        if (isPatching) {
            closeFiles();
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
        if (isPatching || !FILES_ARE_REUSABLE) {
            closeFiles();
        }
        List<Message> errors = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> error : diagnostics.getDiagnostics()) {
            if (error.getKind() == Diagnostic.Kind.ERROR) {
                errors.add(new Message()
                        .put("file", indexOf(sources, error.getSource()))
                        .put("position", error.getPosition() < 0 ? null : error.getPosition())
                        .put("code", String.valueOf(error.getCode()))
                        .put("message", error.getMessage(Locale.ROOT)));
            } else if (error.getKind() != Diagnostic.Kind.NOTE && indexOf(sources, error.getSource()) != null) {
                warnings.add(String.valueOf(error.getCode()));
            }
        }
        return new Message().put("compiled", compiled).put("output", output.toString()).put("errors", errors)
                .put("warnings", warnings);
    }

    private void closeFiles() throws IOException {
        if (files != null) {
            files.close();
            files = null;
        }
    }

    private static Integer indexOf(List<Source> sources, JavaFileObject file) {
        for (int i = 0; file != null && i < sources.size(); i++) {
            if (sources.get(i).toUri().equals(file.toUri())) {
                return i;
            }
        }
        return null;
    }
}
