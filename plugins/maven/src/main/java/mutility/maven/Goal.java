package mutility.maven;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.inject.Inject;
import mutility.launcher.Launcher;
import mutility.launcher.Program;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.internal.LifecycleDependencyResolver;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;

/** The command of the goal's name. Each module adds itself as Maven reaches it, and the last starts the program. */
abstract class Goal extends Elements {
    @Parameter(defaultValue = "${session}", readonly = true)
    private MavenSession session;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true)
    private MojoExecution execution;

    @Inject
    private LifecycleExecutor lifecycle;

    @Inject
    private LifecycleDependencyResolver dependencies;

    @Inject
    private ToolchainManager toolchains;

    @Inject
    private RepositorySystem repositories;

    private final boolean runsTests;

    Goal(boolean runsTests) {
        this.runsTests = runsTests;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        Options options = new Options(session, execution);
        if (options.skipsAll()) {
            getLog().info("mutility is skipped.");
            return;
        }
        Reactor reactor = new Reactor(session, execution);
        Builder builder = new Builder(session, execution, lifecycle, dependencies, toolchains, repositories);
        if (!reactor.isLastWith(session.getCurrentProject(), part(session.getCurrentProject(), options, builder))) {
            getLog().info("mutility runs once for all modules.");
            return;
        }
        if (session.getResult().hasExceptions()) {
            getLog().info("mutility is skipped, as a module has failed.");
            return;
        }
        List<Map<String, Object>> parts = new ArrayList<>();
        for (MavenProject project : reactor.modules()) {
            if (runsTests && reactor.mayBeBuilding(project)) {
                throw new MojoFailureException("In a parallel build, mutility cannot wait for " + project.getId()
                        + ". Bind the goal in a POM that this module inherits from, or leave out -T.");
            }
            parts.add(reactor.partOf(project) == null ? part(project, options, builder) : reactor.partOf(project));
        }
        if (parts.stream().noneMatch(part -> part.get("tested").equals(true))) {
            getLog().info("mutility is skipped, as no module has tests that run.");
            return;
        }
        start(options, parts);
    }

    /** What a module adds to the request. One that is skipped is still compiled, since others may need it. */
    private Map<String, Object> part(MavenProject project, Options options, Builder builder)
            throws MojoExecutionException, MojoFailureException {
        Map<String, Object> configured = options.configured(project);
        boolean skipped = Boolean.parseBoolean(Options.text("skip", configured, options.given()));
        String description = runsTests ? builder.describe(project) : null;
        Map<String, Object> part = new LinkedHashMap<>();
        part.put("description", skipped ? null : description);
        part.put("configured", skipped ? Collections.emptyMap() : configured);
        part.put("tested", !skipped && !project.getPackaging().equals("pom") && !options.skipsTests(project));
        return part;
    }

    private void start(Options options, List<Map<String, Object>> parts)
            throws MojoExecutionException, MojoFailureException {
        Map<Object, Object> configured = new LinkedHashMap<>();
        for (Map<String, Object> part : parts) {
            ((Map<?, ?>) part.get("configured")).forEach((name, value) -> {
                if (!configured.computeIfAbsent(name, absent -> value).equals(value)) {
                    getLog().warn("the modules differ in " + name + "; one run covers them all, so the first counts");
                }
            });
        }
        Map<String, Object> request = new LinkedHashMap<>();
        request.put("command", execution.getGoal());
        request.put("tool", "Maven");
        request.put("arguments", options.buildArguments());
        request.put("configured", configured);
        request.put("given", options.given());
        request.put("modules", parts.stream()
                .map(part -> part.get("description"))
                .filter(Objects::nonNull)
                .collect(Collectors.toList()));

        String named = Options.text("executable", configured, options.given());
        String program = named.isEmpty() ? resolveProgram() : named;
        if (execution.getGoal().equals("run")) {
            getLog().info("In the commands below, `mutility` is " + program);
        }
        Launcher launcher =
                new Launcher(getLog()::info, line -> getLog().warn(line.replaceFirst("^warning: ", "")), this::fetch);
        try {
            Optional<String> failure =
                    launcher.run(program, new File(session.getExecutionRootDirectory()), Json.of(request));
            if (failure.isPresent()) {
                throw new MojoFailureException(failure.get());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("mutility was interrupted", e);
        }
    }

    private String resolveProgram() throws MojoExecutionException {
        Plugin plugin = execution.getPlugin();
        DefaultArtifact artifact = new DefaultArtifact(
                plugin.getGroupId(), Program.NAME, Program.classifier(), Program.EXTENSION, plugin.getVersion());
        ArtifactRequest request =
                new ArtifactRequest(artifact, session.getCurrentProject().getRemotePluginRepositories(), null);
        try {
            return Program.executable(
                    repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile());
        } catch (RepositoryException e) {
            throw new MojoExecutionException(
                    Program.missing(plugin.getGroupId() + ":" + Program.NAME + ":" + plugin.getVersion()), e);
        } catch (IOException e) {
            throw new MojoExecutionException("cannot make the program executable", e);
        }
    }

    private String fetch(List<String> coordinates) {
        try {
            Jars jars = new Jars(repositories, session, session.getCurrentProject());
            return Json.of(Collections.singletonMap("Ok", jars.fetch("None", coordinates)));
        } catch (RepositoryException e) {
            return Json.of(Collections.singletonMap("Err", String.valueOf(e.getMessage())));
        }
    }
}
