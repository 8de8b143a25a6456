package mutility.maven;

import java.io.File;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;

/** How the compiler plug-in compiles a module's main code. */
final class Compiler {
    private static final List<String> SCOPES = Arrays.asList("compile", "provided", "system");

    private final BuiltModule module;
    private final Parameters parameters;

    Compiler(BuiltModule module, Parameters parameters) {
        this.module = module;
        this.parameters = parameters;
    }

    /**
     * The last execution that compiles the main sources, since its classes are those that remain.
     * Others compile only module-info.java, or the classes of a multi-release jar.
     */
    static Parameters choose(MavenProject project, List<Parameters> executions) {
        File sources = new File(project.getBuild().getSourceDirectory());
        File classes = new File(project.getBuild().getOutputDirectory());
        Parameters chosen = executions.isEmpty() ? null : executions.get(0);
        for (Parameters execution : executions) {
            List<String> includes = execution.list("includes");
            if (!execution.flag("skipMain")
                    && !execution.flag("multiReleaseOutput")
                    && !"only".equals(execution.text("proc"))
                    && (includes.isEmpty() || !includes.stream().allMatch(name -> name.contains("module-info")))
                    && execution.list("compileSourceRoots").stream().map(File::new).anyMatch(sources::equals)
                    && classes.equals(execution.file("outputDirectory"))) {
                chosen = execution;
            }
        }
        return chosen;
    }

    /** Whether an execution compiles classes for one release of Java, into a folder of their own. */
    static boolean isOfVersion(MavenProject project, Parameters execution) {
        boolean hasOwnSources = execution.list("compileSourceRoots").stream()
                .noneMatch(project.getBuild().getSourceDirectory()::equals);
        return hasOwnSources && !execution.flag("skipMain") && versionFolder(execution).getParent().endsWith("versions");
    }

    private static File versionFolder(Parameters execution) {
        String below = execution.flag("multiReleaseOutput") ? "META-INF/versions/" + execution.text("release") : "";
        return new File(execution.file("outputDirectory"), below);
    }

    Map<String, Object> describeVersion() throws RepositoryException {
        Map<String, Object> version = describe();
        List<Object> classpath = new ArrayList<>((List<?>) version.get("classpath"));
        classpath.add(0, version.get("classes"));
        version.put("source_roots", parameters.list("compileSourceRoots").stream()
                .map(root -> module.project.getBasedir().toPath().resolve(root))
                .collect(Collectors.toList()));
        version.put("classes", versionFolder(parameters));
        version.put("classpath", classpath);
        return version;
    }

    Map<String, Object> describe() throws RepositoryException {
        MavenProject project = module.project;
        String generated = project.getBuild().getDirectory() + File.separator;
        Map<String, Object> main = new LinkedHashMap<>();
        boolean forked = parameters.flag("fork");
        String jdk = module.jdk(parameters, forked ? parameters.text("executable") : null);
        main.put("jdk", jdk);
        main.put("source_roots", project.getCompileSourceRoots().stream()
                .filter(root -> !root.startsWith(generated))
                .collect(Collectors.toList()));
        main.put("classes", project.getBuild().getOutputDirectory());
        main.put("classpath", module.classpath(artifact -> SCOPES.contains(artifact.getScope())));
        // A compiler in another JVM has a default encoding of its own, which cannot be seen from here.
        boolean inThisJvm = !forked && jdk.equals(System.getProperty("java.home"));
        main.put("encoding", parameters.text("encoding", inThisJvm ? Charset.defaultCharset().name() : null));
        main.put("options", options());
        return main;
    }

    private List<String> options() throws RepositoryException {
        List<String> options = new ArrayList<>();
        if (parameters.text("release") != null) {
            option(options, "--release", parameters.text("release"));
        } else {
            option(options, "-source", parameters.text("source"));
            option(options, "-target", parameters.text("target"));
        }
        if (parameters.flag("debug")) {
            options.add(parameters.text("debuglevel") == null ? "-g" : "-g:" + parameters.text("debuglevel"));
        }
        if (parameters.flag("parameters")) {
            options.add("-parameters");
        }
        if (parameters.flag("enablePreview")) {
            options.add("--enable-preview");
        }
        if (parameters.text("proc") != null) {
            options.add("-proc:" + parameters.text("proc"));
        }
        List<String> processorPath = module.jars.listedIn(parameters.children("annotationProcessorPaths"));
        option(options, "-processorpath", String.join(File.pathSeparator, processorPath));
        option(options, "-processor", String.join(",", parameters.list("annotationProcessors")));
        String compiler = parameters.text("compilerId", "javac");
        if (compiler.startsWith("javac")) {
            freeOptions(options);
        } else {
            module.warnings.add("the build compiles with " + compiler + ", but mutants are compiled with javac");
        }
        return options;
    }

    private void freeOptions(List<String> options) {
        parameters.map("compilerArguments").forEach((name, value) -> {
            String option = name.startsWith("-") ? name : "-" + name;
            if (option.startsWith("-A") && !value.isEmpty()) {
                options.add(option + "=" + value);
            } else {
                Collections.addAll(options, option, value);
            }
        });
        options.add(parameters.text("compilerArgument", ""));
        options.addAll(parameters.list("compilerArgs"));
    }

    private static void option(List<String> options, String name, String value) {
        if (value != null && !value.isEmpty()) {
            Collections.addAll(options, name, value);
        }
    }
}
