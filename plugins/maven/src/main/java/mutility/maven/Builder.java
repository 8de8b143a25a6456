package mutility.maven;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.internal.LifecycleDependencyResolver;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** Describes a module, after having this Maven compile whatever it has not compiled yet. */
final class Builder {
    /** The last phase before the tests run. */
    private static final String PHASE = "process-test-classes";
    /** The key under which a module keeps the copy that a fork has built, with its generated sources and properties. */
    private static final String FORKED = "mutility.forked";

    private final MavenSession session;
    private final MojoExecution execution;
    private final LifecycleExecutor lifecycle;
    private final LifecycleDependencyResolver dependencies;
    private final ToolchainManager toolchains;
    private final RepositorySystem repositories;

    Builder(
            MavenSession session,
            MojoExecution execution,
            LifecycleExecutor lifecycle,
            LifecycleDependencyResolver dependencies,
            ToolchainManager toolchains,
            RepositorySystem repositories) {
        this.session = session;
        this.execution = execution;
        this.lifecycle = lifecycle;
        this.dependencies = dependencies;
        this.toolchains = toolchains;
        this.repositories = repositories;
    }

    String describe(MavenProject project) throws MojoExecutionException, MojoFailureException {
        MavenProject current = session.getCurrentProject();
        try {
            compile(project);
            Object forked = project.getContextValue(FORKED);
            MavenProject built = enterCopyOf(forked == null ? project : (MavenProject) forked);
            Lifecycle.resolve(dependencies, session, built);
            List<MojoExecution> plan = Lifecycle.throughTests(lifecycle, session);
            Toolchain jdk = toolchains.getToolchainFromBuildContext("jdk", session);
            return Json.of(new BuiltModule(session, built, plan, toolchains, jdk, repositories).describe());
        } catch (LifecycleExecutionException e) {
            throw new MojoFailureException(e.getMessage(), e);
        } catch (Exception e) {
            throw new MojoExecutionException("cannot read the settings of " + project.getId() + ": " + e, e);
        } finally {
            session.setCurrentProject(current);
        }
    }

    /** Forks the phases that have not run. A goal that declared a fork would also repeat them when bound to verify. */
    private void compile(MavenProject project) throws Exception {
        enterCopyOf(project);
        List<MojoExecution> pending = new ArrayList<>();
        for (MojoExecution step : lifecycle.calculateExecutionPlan(session, PHASE).getMojoExecutions()) {
            // Maven 4 records some phases under other names, so a phase that has run vouches for those before it.
            if (project.hasLifecyclePhase(step.getLifecyclePhase())) {
                pending.clear();
            } else if (!(step.getArtifactId().equals("jacoco-maven-plugin") && step.getGoal().equals("instrument"))) {
                pending.add(step);
            }
        }
        if (pending.isEmpty()) {
            return;
        }
        MojoDescriptor goal = execution.getMojoDescriptor().clone();
        goal.setExecutePhase(PHASE);
        MojoExecution fork = new MojoExecution(goal, execution.getExecutionId());
        String key = String.join(":", project.getGroupId(), project.getArtifactId(), project.getVersion());
        fork.setForkedExecutions(key, pending);
        session.setCurrentProject(project);
        project.setContextValue(FORKED, lifecycle.executeForkedExecutions(fork, session).get(0).getExecutionProject());
        // Other modules get this one's classes only if it has been through these.
        pending.forEach(step -> project.addLifecyclePhase(step.getLifecyclePhase()));
    }

    /** Makes a copy without checkers and without this plug-in the current module. The user's build keeps them. */
    private MavenProject enterCopyOf(MavenProject project) {
        MavenProject copy = project.clone();
        Lifecycle.trim(copy, plugin -> plugin.getKey().equals(execution.getPlugin().getKey()));
        session.setCurrentProject(copy);
        return copy;
    }
}
