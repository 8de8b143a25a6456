package mutility.maven;

import java.io.File;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Parent;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.LocalRepositoryManager;

/** The files and folders that a module's build reads, besides its dependencies. */
final class Inputs {
    private final Set<File> files = new TreeSet<>();
    private final MavenSession session;

    private Inputs(MavenSession session) {
        this.session = session;
    }

    static Set<File> of(MavenSession session, MavenProject project, List<MojoExecution> plan) {
        Inputs inputs = new Inputs(session);
        MavenExecutionRequest request = session.getRequest();
        inputs.add(request.getGlobalSettingsFile(), request.getUserSettingsFile(), project.getBasedir());
        inputs.add(request.getGlobalToolchainsFile(), request.getUserToolchainsFile());
        for (MavenProject child = project; child.getParent() != null; child = child.getParent()) {
            inputs.add(child.getParent().getFile());
            Parent parent = child.getModel().getParent();
            inputs.addStored(new DefaultArtifact(
                    parent.getGroupId(), parent.getArtifactId(), "pom", child.getParent().getVersion()));
        }
        project.getCompileSourceRoots().forEach(root -> inputs.add(new File(root)));
        project.getTestCompileSourceRoots().forEach(root -> inputs.add(new File(root)));
        project.getResources().forEach(resource -> inputs.add(new File(resource.getDirectory())));
        project.getTestResources().forEach(resource -> inputs.add(new File(resource.getDirectory())));
        project.getBuild().getFilters().forEach(filter -> inputs.add(new File(filter)));
        for (MojoExecution execution : plan) {
            if (execution.getMojoDescriptor() == null) {
                continue;
            }
            inputs.addSnapshot(execution.getMojoDescriptor().getPluginDescriptor().getPluginArtifact());
            // The folders in Surefire's settings are for the tests, and no input of the build.
            inputs.addNamed(
                    execution.getConfiguration(), !execution.getArtifactId().matches(".*(surefire|failsafe).*"));
        }
        return inputs.files;
    }

    private void add(File... candidates) {
        for (File file : candidates) {
            if (file != null && file.isAbsolute()) {
                files.add(file);
            }
        }
    }

    /** A release never changes. */
    private void addSnapshot(Artifact artifact) {
        if (artifact != null && artifact.isSnapshot()) {
            addStored(RepositoryUtils.toArtifact(artifact));
        }
    }

    private void addStored(org.eclipse.aether.artifact.Artifact artifact) {
        LocalRepositoryManager local = session.getRepositorySession().getLocalRepositoryManager();
        add(new File(local.getRepository().getBasedir(), local.getPathForLocalArtifact(artifact)));
    }

    /** The absolute paths in a plug-in's configuration. */
    private void addNamed(Xpp3Dom element, boolean withFolders) {
        if (element == null) {
            return;
        }
        File file = new File(element.getValue() == null ? "" : element.getValue().trim());
        if (file.isFile() || withFolders && file.isDirectory()) {
            add(file);
        }
        for (Xpp3Dom child : element.getChildren()) {
            addNamed(child, withFolders);
        }
    }
}
