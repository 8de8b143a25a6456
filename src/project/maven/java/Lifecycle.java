package mutility.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.internal.LifecycleDependencyResolver;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** What the extension and the plug-in both do with a module's lifecycle. */
final class Lifecycle {
    /** These produce nothing that tests need. They take time, and the formatters rewrite sources. */
    private static final List<String> CHECKERS_AND_FORMATTERS = Arrays.asList(
            "animal-sniffer-maven-plugin", "apache-rat-plugin", "fmt-maven-plugin", "forbiddenapis",
            "formatter-maven-plugin", "googleformatter-maven-plugin", "impsort-maven-plugin", "license-maven-plugin",
            "maven-checkstyle-plugin", "maven-enforcer-plugin", "maven-license-plugin", "maven-pmd-plugin",
            "modernizer-maven-plugin", "prettier-maven-plugin", "sortpom-maven-plugin", "spotbugs-maven-plugin",
            "spotless-maven-plugin", "spring-javaformat-maven-plugin");

    private Lifecycle() {}

    /** Takes the checkers and formatters out of a module's build, and any further plug-ins that pass the test. */
    static void trim(MavenProject project, Predicate<Plugin> further) {
        List<Plugin> plugins = new ArrayList<>(project.getBuildPlugins());
        plugins.removeIf(further.or(plugin -> CHECKERS_AND_FORMATTERS.contains(plugin.getArtifactId())));
        setPlugins(project, plugins);
    }

    private static void setPlugins(MavenProject project, List<Plugin> plugins) {
        project.getBuild().setPlugins(plugins);
        project.getBuild().flushPluginMap();
    }

    /**
     * The executions up to the current module's last tests, each with its configuration as it would run. Plug-ins that
     * only pack are left out, and those that prepare for integration tests are only named, with no descriptor. So Maven
     * need not download either.
     */
    static List<MojoExecution> throughTests(LifecycleExecutor lifecycle, MavenSession session) throws Exception {
        MavenProject project = session.getCurrentProject();
        List<MojoExecution> plan = lifecycle.calculateExecutionPlan(session, "test").getMojoExecutions();
        Plugin failsafe = project.getPlugin("org.apache.maven.plugins:maven-failsafe-plugin");
        if (failsafe == null || failsafe.getExecutions().isEmpty()) {
            return plan;
        }
        Set<Plugin> needed = plan.stream().map(MojoExecution::getPlugin).collect(Collectors.toSet());
        List<MojoExecution> whole = new ArrayList<>(
                lifecycle.calculateExecutionPlan(session, false, "integration-test").getMojoExecutions());
        whole.removeIf(step -> !prepares(step));
        List<Plugin> all = new ArrayList<>(project.getBuildPlugins());
        trim(project, plugin -> !needed.contains(plugin) && !plugin.equals(failsafe));
        try {
            whole.addAll(lifecycle.calculateExecutionPlan(session, "integration-test").getMojoExecutions());
            return whole;
        } finally {
            setPlugins(project, all);
        }
    }

    /** Whether an execution comes just before the integration tests. Maven 4 has its own name for that phase. */
    static boolean prepares(MojoExecution execution) {
        return String.valueOf(execution.getLifecyclePhase()).matches("(pre-|before:)integration-test(\\[.*)?");
    }

    /** Resolves the dependencies of all scopes, unless the module only packs those that others have built. */
    static void resolve(LifecycleDependencyResolver resolver, MavenSession session, MavenProject project)
            throws LifecycleExecutionException {
        if (!Arrays.asList("pom", "ear").contains(project.getPackaging())) {
            List<String> scopes = Arrays.asList("compile", "provided", "runtime", "system", "test");
            resolver.resolveProjectDependencies(project, scopes, scopes, session, false, Collections.emptySet());
        }
    }
}
