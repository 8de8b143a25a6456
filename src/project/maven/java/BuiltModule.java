package mutility.maven;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;

/** A module whose code and tests have just been compiled. */
final class BuiltModule {
    final MavenSession session;
    final MavenProject project;
    final Jars jars;
    final List<String> warnings = new ArrayList<>();
    private final List<MojoExecution> plan;
    private final ToolchainManager toolchains;
    /** For the plug-ins that ask for none of their own. It may be null. */
    private final Toolchain usual;

    BuiltModule(
            MavenSession session,
            MavenProject project,
            List<MojoExecution> plan,
            ToolchainManager toolchains,
            Toolchain usual,
            RepositorySystem repositories) {
        this.session = session;
        this.project = project;
        this.plan = plan;
        this.toolchains = toolchains;
        this.usual = usual;
        this.jars = new Jars(repositories, session, project);
    }

    /** The module in the form that recording.rs reads. */
    Map<String, Object> describe() throws IOException, RepositoryException {
        // Maven shows only the scopes that the last plug-in asked for.
        project.setArtifactFilter(artifact -> true);
        List<Object> runs = new ArrayList<>();
        for (Parameters surefire : executions("maven-surefire-plugin", "test")) {
            runs.add(new Surefire(this, surefire).describe());
        }
        for (Parameters failsafe : executions("maven-failsafe-plugin", "integration-test")) {
            Map<String, Object> run = new Surefire(this, failsafe).describe();
            run.put("needs", preparation());
            runs.add(run);
        }
        List<Parameters> compilers = executions("maven-compiler-plugin", "compile");
        Parameters compiler = Compiler.choose(project, compilers);
        List<Object> versions = new ArrayList<>();
        for (Parameters other : compilers) {
            if (other != compiler && Compiler.isOfVersion(project, other)) {
                versions.add(new Compiler(this, other).describeVersion());
            }
        }
        Map<String, Object> module = new LinkedHashMap<>();
        module.put("position", session.getProjects().indexOf(project));
        module.put("dir", project.getBasedir());
        module.put("main", compiler == null ? null : new Compiler(this, compiler).describe());
        module.put("versions", versions);
        module.put("runs", runs);
        module.put("local_repository", session.getLocalRepository().getBasedir());
        module.put("inputs", Inputs.of(session, project, plan));
        module.put("outputs", Collections.singleton(project.getBuild().getDirectory()));
        module.put("warnings", warnings);
        return module;
    }

    /** The plug-in that the build runs to prepare for the integration tests, or null. */
    private String preparation() {
        return plan.stream()
                .filter(Lifecycle::prepares)
                .map(MojoExecution::getArtifactId)
                .filter(plugin -> !plugin.equals("jacoco-maven-plugin"))
                .findFirst()
                .orElse(null);
    }

    private List<Parameters> executions(String plugin, String goal) {
        return plan.stream()
                .filter(execution -> execution.getArtifactId().equals(plugin) && execution.getGoal().equals(goal))
                .filter(execution -> execution.getMojoDescriptor() != null)
                .map(execution -> new Parameters(session, execution))
                .collect(Collectors.toList());
    }

    /** The dependencies that pass the test, in Maven's order. */
    List<String> classpath(Predicate<Artifact> wanted) {
        return project.getArtifacts().stream()
                .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath() && artifact.getFile() != null)
                .filter(wanted)
                .map(this::location)
                .collect(Collectors.toList());
    }

    /** For a module of this build, its folder of classes: Maven may prefer a jar left by an earlier build. */
    private String location(Artifact artifact) {
        for (MavenProject other : session.getProjects()) {
            if (other.getGroupId().equals(artifact.getGroupId())
                    && other.getArtifactId().equals(artifact.getArtifactId())
                    && other.getVersion().equals(artifact.getBaseVersion())) {
                if (!artifact.hasClassifier()) {
                    return other.getBuild().getOutputDirectory();
                } else if (artifact.getClassifier().equals("tests")) {
                    return other.getBuild().getTestOutputDirectory();
                }
            }
        }
        return artifact.getFile().getAbsolutePath();
    }

    /** The home of the JDK that a plug-in uses: that of its own program, of a toolchain, or of Maven. */
    String jdk(Parameters plugin, String program) {
        if (program == null || !new File(program).isAbsolute()) {
            Map<String, String> required = plugin.map("jdkToolchain");
            List<Toolchain> matching =
                    required.isEmpty() ? new ArrayList<>() : toolchains.getToolchains(session, "jdk", required);
            Toolchain toolchain = matching.isEmpty() ? usual : matching.get(0);
            program = toolchain == null ? null : toolchain.findTool("java");
        }
        try {
            return program == null
                    ? System.getProperty("java.home")
                    : new File(program).getCanonicalFile().getParentFile().getParent();
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot find " + program, e);
        }
    }
}
