package mutility.maven;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/** Collects the modules of one execution, so that the last of them can run it for all. */
final class Reactor {
    /** Stands among the modules' ids once the last has come. */
    private static final String COMPLETE = "";

    private final MavenSession session;
    private final MojoExecution execution;
    /** By the modules' ids. It holds only the JDK's types, since each module may load the plug-in anew. */
    private final Map<String, Map<String, Object>> parts;

    @SuppressWarnings("unchecked")
    Reactor(MavenSession session, MojoExecution execution) {
        this.session = session;
        this.execution = execution;
        SessionData data = session.getRepositorySession().getData();
        String key = String.join(":", "mutility", execution.getGoal(), execution.getExecutionId(), phase());
        data.set(key, null, new HashMap<>());
        parts = (Map<String, Map<String, Object>>) data.get(key);
    }

    /** Adds a module, and tells whether no other will come. A build cache may finish one without running the goal. */
    boolean isLastWith(MavenProject project, Map<String, Object> part) {
        synchronized (parts) {
            parts.put(project.getId(), part);
            return session.getProjects().stream().filter(this::executes).allMatch(this::hasPassed)
                    && parts.putIfAbsent(COMPLETE, part) == null;
        }
    }

    /** Null for a module in which the goal has not run. */
    Map<String, Object> partOf(MavenProject project) {
        synchronized (parts) {
            return parts.get(project.getId());
        }
    }

    /** Those that have the execution, and those that such a module aggregates and that say nothing about it. */
    List<MavenProject> modules() {
        List<MavenProject> all = session.getProjects();
        List<MavenProject> aggregated = all.stream()
                .filter(project -> executes(project) && project.getCollectedProjects() != null)
                .flatMap(project -> project.getCollectedProjects().stream())
                .collect(Collectors.toList());
        return all.stream()
                .filter(project -> executes(project) || phaseIn(project) == null && aggregated.contains(project))
                .collect(Collectors.toList());
    }

    /** Whether another thread may be at work on a module. */
    boolean mayBeBuilding(MavenProject project) {
        MavenProject current = session.getCurrentProject();
        return session.isParallel()
                && !hasPassed(project)
                && !session.getProjectDependencyGraph().getDownstreamProjects(current, true).contains(project);
    }

    private boolean hasPassed(MavenProject project) {
        return partOf(project) != null || session.getResult().getBuildSummary(project) != null;
    }

    private boolean executes(MavenProject project) {
        return execution.getSource() == MojoExecution.Source.CLI || phase().equals(phaseIn(project));
    }

    private String phase() {
        return execution.getSource() == MojoExecution.Source.CLI ? "" : phaseIn(session.getCurrentProject());
    }

    /** The phase that a module binds this execution to, or null. */
    private String phaseIn(MavenProject project) {
        Plugin plugin = project.getPlugin(execution.getPlugin().getKey());
        PluginExecution own = plugin == null ? null : plugin.getExecutionsAsMap().get(execution.getExecutionId());
        if (own == null || !own.getGoals().contains(execution.getGoal())) {
            return null;
        }
        return own.getPhase() == null ? execution.getMojoDescriptor().getPhase() : own.getPhase();
    }
}
