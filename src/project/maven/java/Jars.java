package mutility.maven;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactDescriptorResult;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** Fetches jars from the repositories that a project and the user's settings name. */
final class Jars {
    private final RepositorySystem system;
    private final RepositorySystemSession session;
    private final MavenProject project;
    private final List<RemoteRepository> repositories;

    Jars(RepositorySystem system, MavenSession session, MavenProject project) {
        this.system = system;
        this.session = session.getRepositorySession();
        this.project = project;
        this.repositories = project.getRemoteProjectRepositories();
    }

    /** The jars named group:artifact:version[:classifier], with their "None", "Runtime" or "Test" dependencies. */
    List<String> fetch(String dependencies, List<String> coordinates) throws RepositoryException {
        List<String> files = new ArrayList<>();
        CollectRequest collect = new CollectRequest().setRepositories(repositories);
        for (String name : coordinates) {
            String[] parts = name.split(":");
            Artifact jar = new DefaultArtifact(parts[0], parts[1], parts.length > 3 ? parts[3] : "", "jar", parts[2]);
            files.add(path(system.resolveArtifact(session, new ArtifactRequest(jar, repositories, null))));
            if (dependencies.equals("Runtime")) {
                collect.addDependency(new Dependency(jar, "runtime"));
            } else if (dependencies.equals("Test")) {
                ArtifactDescriptorResult pom =
                        system.readArtifactDescriptor(session, new ArtifactDescriptorRequest(jar, repositories, null));
                pom.getDependencies().forEach(collect::addDependency);
                pom.getManagedDependencies().forEach(collect::addManagedDependency);
            }
        }
        resolve(collect).stream().filter(file -> !files.contains(file)).forEachOrdered(files::add);
        return files;
    }

    /** The jars that a plug-in's configuration lists by coordinates, with all that they need. */
    List<String> listedIn(List<Parameters> entries) throws RepositoryException {
        CollectRequest collect = new CollectRequest().setRepositories(repositories);
        for (Parameters entry : entries) {
            String group = entry.text("groupId");
            String name = entry.text("artifactId");
            String version = entry.text("version", managedVersion(group, name));
            List<Exclusion> exclusions = new ArrayList<>();
            for (Parameters excluded : entry.children("exclusions")) {
                exclusions.add(new Exclusion(excluded.text("groupId"), excluded.text("artifactId"), "*", "*"));
            }
            Artifact jar = new DefaultArtifact(group, name, entry.text("classifier"), "jar", version);
            collect.addDependency(new Dependency(jar, "runtime", false, exclusions));
        }
        return resolve(collect);
    }

    private String managedVersion(String group, String name) {
        org.apache.maven.artifact.Artifact managed = project.getManagedVersionMap().get(group + ":" + name + ":jar");
        return managed == null ? null : managed.getVersion();
    }

    private List<String> resolve(CollectRequest collect) throws RepositoryException {
        if (collect.getDependencies().isEmpty()) {
            return Collections.emptyList();
        }
        List<String> files = new ArrayList<>();
        DependencyRequest request = new DependencyRequest(collect, null);
        for (ArtifactResult result : system.resolveDependencies(session, request).getArtifactResults()) {
            if (result.getArtifact().getExtension().equals("jar")) {
                files.add(path(result));
            }
        }
        return files;
    }

    private static String path(ArtifactResult result) {
        return result.getArtifact().getFile().getAbsolutePath();
    }
}
