package mutility.maven;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Provider;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.execution.ProjectExecutionEvent;
import org.apache.maven.execution.ProjectExecutionListener;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.internal.LifecycleDependencyResolver;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;

/**
 * The extension's entry point. It talks to mutility through the folder that MUTILITY_EXCHANGE names:
 * if a file "wanted" is there it fetches those jars, and otherwise it describes each module once built.
 * Either way it writes to the pipe "answers" there.
 */
@Named("mutility")
@Singleton
public final class Recorder extends AbstractMavenLifecycleParticipant
        implements ProjectExecutionListener, MojoExecutionListener {
    private final Path exchange = Paths.get(System.getenv("MUTILITY_EXCHANGE"));
    private final boolean fetching = Files.exists(exchange.resolve("wanted"));
    /** The JDK that the toolchains plug-in has chosen for each module, by its id. */
    private final Map<String, Toolchain> chosen = new ConcurrentHashMap<>();

    // A provider, because the executor itself is made with this listener.
    @Inject
    private Provider<LifecycleExecutor> lifecycle;

    @Inject
    private Provider<LifecycleDependencyResolver> dependencies;

    @Inject
    private ToolchainManager toolchains;

    @Inject
    private RepositorySystem repositories;

    /** Called by Maven's injector. */
    public Recorder() {}

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        for (MavenProject project : session.getProjects()) {
            Lifecycle.trim(project, plugin -> fetching);
            project.getProperties().setProperty("jacoco.skip", "true");
            // The build cache is off, and some of its versions fail if they are told to skip as well.
            project.getProperties().remove("maven.build.cache.skipCache");
        }
        if (fetching) {
            try {
                fetch(new Jars(repositories, session, session.getProjects().get(0)));
            } catch (IOException | RepositoryException e) {
                throw new MavenExecutionException(e.getMessage(), (File) null);
            }
        }
    }

    private void fetch(Jars jars) throws IOException, RepositoryException {
        List<String> wanted = Files.readAllLines(exchange.resolve("wanted"), StandardCharsets.UTF_8);
        for (String jar : jars.fetch(wanted.get(0), wanted.subList(1, wanted.size()))) {
            answer(jar);
        }
    }

    /** Modules may be built in parallel. Opened for reading too, a pipe does not wait for a reader. */
    private synchronized void answer(String line) throws IOException {
        try (RandomAccessFile pipe = new RandomAccessFile(exchange.resolve("answers").toFile(), "rw")) {
            pipe.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void afterProjectExecutionSuccess(ProjectExecutionEvent event) {
        if (fetching) {
            return;
        }
        MavenSession session = event.getSession();
        MavenProject project = event.getProject();
        try {
            List<MojoExecution> plan = Lifecycle.throughTests(lifecycle.get(), session);
            // The plug-ins of Maven 4 resolve what they need by themselves, and leave no trace of it in the project.
            if (!session.getSystemProperties().getProperty("maven.version", "3").startsWith("3")) {
                Lifecycle.resolve(dependencies.get(), session, project);
            }
            BuiltModule module =
                    new BuiltModule(session, project, plan, toolchains, chosen.get(project.getId()), repositories);
            answer(Json.of(module.describe()));
        } catch (Exception e) {
            throw new IllegalStateException("cannot read the settings of " + project.getId() + ": " + e, e);
        }
    }

    /** Maven 4 tells a module's toolchain only while one of its plug-ins runs. */
    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        Toolchain jdk = toolchains.getToolchainFromBuildContext("jdk", event.getSession());
        if (jdk != null) {
            chosen.put(event.getProject().getId(), jdk);
        }
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {}

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {}

    @Override
    public void beforeProjectExecution(ProjectExecutionEvent event) {}

    @Override
    public void beforeProjectLifecycleExecution(ProjectExecutionEvent event) {}

    @Override
    public void afterProjectExecutionFailure(ProjectExecutionEvent event) {}
}
