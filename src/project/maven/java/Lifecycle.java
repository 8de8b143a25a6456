package mutility.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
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
        project.getBuild().setPlugins(plugins);
        project.getBuild().flushPluginMap();
    }

    /** The executions up to the current module's last tests, each with its configuration as it would run. */
    static List<MojoExecution> throughTests(LifecycleExecutor lifecycle, MavenSession session) throws Exception {
        Plugin failsafe = session.getCurrentProject().getPlugin("org.apache.maven.plugins:maven-failsafe-plugin");
        String phase = failsafe == null || failsafe.getExecutions().isEmpty() ? "test" : "integration-test";
        return new ArrayList<>(lifecycle.calculateExecutionPlan(session, phase).getMojoExecutions());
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
