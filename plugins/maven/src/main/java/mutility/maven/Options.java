package mutility.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What the command line and the POMs say to mutility. Only the program knows which names there are. */
final class Options {
    private static final String PREFIX = "mutility.";

    private final MavenSession session;
    private final MojoExecution execution;

    Options(MavenSession session, MojoExecution execution) {
        this.session = session;
        this.execution = execution;
    }

    /** One of the plug-in's own options; empty if it is not set. */
    static String text(String name, Map<?, Object> configured, Map<String, Object> given) {
        return given.getOrDefault(name, configured.getOrDefault(name, "")).toString();
    }

    /** The properties on the command line. */
    Map<String, Object> given() {
        Map<String, Object> given = prefixed(session.getSystemProperties());
        given.putAll(prefixed(session.getUserProperties()));
        return given;
    }

    /** A module's properties, and over them its configuration of this execution. */
    Map<String, Object> configured(MavenProject project) {
        Map<String, Object> configured = prefixed(project.getProperties());
        Xpp3Dom configuration = configuration(project);
        Parameters parameters = new Parameters(session, execution, configuration);
        for (Xpp3Dom element : configuration == null ? new Xpp3Dom[0] : configuration.getChildren()) {
            String name = element.getName();
            configured.put(name, element.getChildCount() > 0 ? parameters.list(name) : parameters.text(name, ""));
        }
        // An empty element sets nothing.
        configured.values().removeIf(""::equals);
        return configured;
    }

    private Xpp3Dom configuration(MavenProject project) {
        String key = execution.getPlugin().getKey();
        Plugin plugin = project.getPlugin(key);
        if (plugin == null && project.getPluginManagement() != null) {
            plugin = project.getPluginManagement().getPluginsAsMap().get(key);
        }
        if (plugin == null) {
            return null;
        }
        ConfigurationContainer own = plugin.getExecutionsAsMap().get(execution.getExecutionId());
        return (Xpp3Dom) (own == null ? plugin : own).getConfiguration();
    }

    private static Map<String, Object> prefixed(Properties properties) {
        Map<String, Object> options = new TreeMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(PREFIX)) {
                options.put(name.substring(PREFIX.length()), properties.getProperty(name));
            }
        }
        return options;
    }

    boolean skipsAll() {
        return Boolean.parseBoolean(text("skip", Collections.emptyMap(), given())) || skipsTests(new Properties());
    }

    boolean skipsTests(MavenProject project) {
        return skipsTests(project.getProperties());
    }

    private boolean skipsTests(Properties own) {
        return Stream.of("skipTests", "maven.test.skip")
                .map(name -> session.getUserProperties().getProperty(name, own.getProperty(name)))
                .anyMatch(Boolean::parseBoolean);
    }

    /** Arguments with which another Maven would see the project as this one does. */
    List<String> buildArguments() {
        MavenExecutionRequest request = session.getRequest();
        Set<String> profiles = new TreeSet<>();
        session.getProjects().forEach(project -> project.getInjectedProfileIds().values().forEach(profiles::addAll));
        request.getInactiveProfiles().forEach(id -> profiles.add("!" + id));
        List<String> arguments = new ArrayList<>();
        profiles.forEach(id -> arguments.add("-P" + id));
        if (request.isOffline()) {
            arguments.add("--offline");
        }
        addFile(arguments, "--settings", request.getUserSettingsFile());
        addFile(arguments, "--toolchains", request.getUserToolchainsFile());
        Properties properties = session.getUserProperties();
        new TreeSet<>(properties.stringPropertyNames()).stream()
                .filter(name -> !name.startsWith(PREFIX) && !name.startsWith("session."))
                .forEach(name -> arguments.add("-D" + name + "=" + properties.getProperty(name)));
        return arguments;
    }

    /** The files in the home folder need no argument. */
    private static void addFile(List<String> arguments, String flag, File file) {
        File usual = new File(System.getProperty("user.home"), ".m2");
        if (file != null && file.isFile() && !usual.equals(file.getParentFile())) {
            Collections.addAll(arguments, flag, file.getAbsolutePath());
        }
    }
}
