package mutility.maven;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;

/** How one execution of Surefire or Failsafe would run a module's tests. */
final class Surefire {
    private final BuiltModule module;
    private final Parameters parameters;

    Surefire(BuiltModule module, Parameters parameters) {
        this.module = module;
        this.parameters = parameters;
    }

    Map<String, Object> describe() throws IOException, RepositoryException {
        File testClasses = parameters.file("testClassesDirectory");
        File workingDir = parameters.file("workingDirectory");
        Map<String, Object> run = new LinkedHashMap<>();
        run.put("skipped", Stream.of("skip", "skipTests", "skipExec", "skipITs").anyMatch(parameters::flag));
        run.put("is_integration", isFailsafe());
        // Surefire 2 also has these settings under the name forkMode.
        String mode = parameters.text("forkMode", "once");
        boolean forks = !"0".equals(parameters.text("forkCount")) && !mode.matches("never|none");
        boolean reuses = !"false".equals(parameters.text("reuseForks")) && !mode.matches("always|per[tT]est");
        run.put("forks_for_classes", forks && !reuses);
        boolean modular = forks && isAtLeast("2.21") && !"false".equals(parameters.text("useModulePath"));
        run.put("module_folders", modular ? Arrays.asList(testClasses, mainClasses()) : Collections.emptyList());
        run.put("jdk", module.jdk(parameters, parameters.text("jvm")));
        List<String> scanned = new ArrayList<>(module.classpath(this::isScanned));
        scanned.add(0, testClasses.getPath());
        run.put("class_folders", scanned);
        // With suite files, the runner tells which classes they take in.
        List<File> suites = suiteFiles();
        TestPatterns patterns = suites.isEmpty() ? patterns() : new TestPatterns();
        List<String> classes = new ArrayList<>();
        for (String entry : scanned) {
            classes.addAll(patterns.select(new File(entry)));
        }
        run.put("classes", classes);
        run.put("included_methods", patterns.includedMethods());
        run.put("excluded_methods", patterns.excludedMethods());
        run.put("classpath", classpath(testClasses));
        run.put("arg_line", argLine());
        run.put("jvm_args", parameters.flag("enableAssertions") ? Arrays.asList("-ea") : Collections.emptyList());
        run.put("properties", systemProperties());
        run.put("environment", parameters.map("environmentVariables"));
        run.put("working_dir", workingDir == null ? module.project.getBasedir() : workingDir);
        run.put("included_tags", parameters.list("groups"));
        run.put("excluded_tags", parameters.list("excludedGroups"));
        run.put("included_engines", parameters.list("includeJUnit5Engines"));
        run.put("excluded_engines", parameters.list("excludeJUnit5Engines"));
        // Before 2.22 Surefire runs JUnit 4 alone, and from 3.6 on it brings the engine for it.
        run.put("vintage", !isAtLeast("2.22") || isAtLeast("3.6.0-M1") || pluginNeeds("vintage|junit4"));
        run.put("testng", testNg(suites));
        run.put("testng_runs", whenTestNgRuns());
        run.put("reports", reports());
        return run;
    }

    /** Where the tests are reported, and the files whose change outdates a report. */
    private Map<String, Object> reports() {
        MavenProject project = module.project;
        List<Object> inputs = new ArrayList<>(project.getTestCompileSourceRoots());
        inputs.removeIf(root -> root.toString().startsWith(project.getBuild().getDirectory() + File.separator));
        for (MavenProject each = project; each != null && each.getBasedir() != null; each = each.getParent()) {
            inputs.add(new File(each.getBasedir(), "pom.xml"));
        }
        Map<String, Object> reports = new LinkedHashMap<>();
        reports.put("folder", parameters.file("reportsDirectory"));
        reports.put("inputs", inputs);
        reports.put("started", module.session.getStartTime().getTime());
        return reports.get("folder") == null ? null : reports;
    }

    private boolean isFailsafe() {
        return parameters.execution.getArtifactId().equals("maven-failsafe-plugin");
    }

    private Map<String, Object> testNg(List<File> suites) {
        String listeners = parameters.map("properties").getOrDefault("listener", "");
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("suites", suites);
        settings.put("listeners", Arrays.asList(listeners.trim().split("[,\\s]+")));
        return settings;
    }

    /** Unless providers are named, Surefire prefers the Platform to TestNG, and has TestNG run JUnit 4's tests. */
    private String whenTestNgRuns() {
        boolean junitNamed = pluginNeeds("surefire-junit");
        boolean testNgNamed = pluginNeeds("surefire-testng");
        if (junitNamed) {
            return testNgNamed ? "beside_junit" : "never";
        } else if (!suiteFiles().isEmpty()) {
            return "alone";
        }
        return testNgNamed || !isAtLeast("2.22") || isAtLeast("3.6.0-M1") ? "beside_junit" : "unless_platform";
    }

    /** TestNG's suite files, unless Surefire ignores them for a named test, the JUnit Platform, or want of TestNG. */
    private List<File> suiteFiles() {
        Map<String, Artifact> artifacts = module.project.getArtifactMap();
        boolean platform = artifacts.containsKey("org.junit.platform:junit-platform-commons") && isAtLeast("2.22");
        List<File> files = new ArrayList<>();
        if (parameters.text("test") == null
                && artifacts.containsKey("org.testng:testng")
                && (!platform || pluginNeeds("surefire-testng"))) {
            for (String name : parameters.list("suiteXmlFiles")) {
                files.add(module.project.getBasedir().toPath().resolve(name).toFile());
            }
        }
        return files;
    }

    private boolean isAtLeast(String version) {
        String own = parameters.execution.getVersion();
        return new ComparableVersion(own).compareTo(new ComparableVersion(version)) >= 0;
    }

    private boolean pluginNeeds(String pattern) {
        return parameters.execution.getPlugin().getDependencies().stream()
                .anyMatch(dependency -> dependency.getArtifactId().matches(".*(" + pattern + ").*"));
    }

    private TestPatterns patterns() throws IOException {
        TestPatterns patterns = new TestPatterns();
        if (parameters.text("test") != null) {
            patterns.add(parameters.text("test"), false);
            return patterns;
        }
        List<String> includes = listed("includes");
        if (includes.isEmpty() && isFailsafe()) {
            includes.add("IT*,*IT,*ITCase");
        } else if (includes.isEmpty()) {
            includes.add(isAtLeast("2.20") ? "Test*,*Test,*Tests,*TestCase" : "Test*,*Test,*TestCase");
        }
        List<String> excludes = listed("excludes");
        // An empty element is the way to turn the default off.
        if (excludes.isEmpty() && parameters.children("excludes").isEmpty()) {
            excludes.add("*$*");
        }
        includes.forEach(pattern -> patterns.add(pattern, false));
        excludes.forEach(pattern -> patterns.add(pattern, true));
        return patterns;
    }

    /** The patterns in a parameter and in the file that goes with it. */
    private List<String> listed(String name) throws IOException {
        List<String> patterns = new ArrayList<>(parameters.list(name));
        File file = parameters.file(name + "File");
        if (file != null) {
            Files.readAllLines(file.toPath()).stream()
                    .map(String::trim)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .forEach(patterns::add);
        }
        return patterns;
    }

    /** Failsafe would take the module's jar, which is made of this folder. */
    private File mainClasses() {
        File classes = parameters.file("classesDirectory");
        return classes == null ? new File(module.project.getBuild().getOutputDirectory()) : classes;
    }

    private List<Object> classpath(File testClasses) throws RepositoryException {
        List<Object> classpath = new ArrayList<>(Arrays.asList(testClasses, mainClasses()));
        classpath.addAll(module.classpath(artifact -> !isExcluded(artifact)));
        for (String element : parameters.list("additionalClasspathElements")) {
            for (String path : element.split(",")) {
                classpath.add(module.project.getBasedir().toPath().resolve(path.trim()));
            }
        }
        classpath.addAll(module.jars.listedIn(parameters.children("additionalClasspathDependencies")));
        return classpath;
    }

    /** Whether a dependency is searched for tests, by a pattern group[:artifact[:type[:classifier][:version]]]. */
    private boolean isScanned(Artifact artifact) {
        String name = artifact.getDependencyConflictId() + ":" + artifact.getBaseVersion();
        return parameters.list("dependenciesToScan").stream()
                .anyMatch(pattern -> name.matches(TestPatterns.wildcards(pattern) + "(:.*)?"));
    }

    private boolean isExcluded(Artifact artifact) {
        String scope = parameters.text("classpathDependencyScopeExclude");
        String name = artifact.getDependencyConflictId();
        return scope != null && new ScopeArtifactFilter(scope).include(artifact)
                || parameters.list("classpathDependencyExcludes").stream()
                        .anyMatch(pattern -> name.matches(TestPatterns.wildcards(pattern) + "(:.*)?"));
    }

    /** The line with its late placeholders filled from the properties that other plug-ins have set by now. */
    private String argLine() {
        String line = parameters.text("argLine", "");
        Properties properties = module.project.getProperties();
        for (String name : properties.stringPropertyNames()) {
            line = line.replace("@{" + name + "}", properties.getProperty(name));
        }
        return line;
    }

    /** Later sources win, as in Surefire. */
    private Map<Object, Object> systemProperties() throws IOException {
        Properties loaded = new Properties();
        // The JUnit Platform also reads its configuration parameters from system properties.
        loaded.load(new StringReader(parameters.map("properties").getOrDefault("configurationParameters", "")));
        loaded.putAll(parameters.map("systemProperties"));
        File file = parameters.file("systemPropertiesFile");
        if (file != null && file.isFile()) {
            try (InputStream in = Files.newInputStream(file.toPath())) {
                loaded.load(in);
            }
        }
        Map<Object, Object> properties = new TreeMap<>(loaded);
        properties.putAll(parameters.map("systemPropertyVariables"));
        if (!"false".equals(parameters.text("promoteUserPropertiesToSystemProperties"))) {
            properties.putAll(module.session.getUserProperties());
        }
        // Surefire sets its properties in a running JVM, when these no longer have an effect.
        properties.keySet().removeAll(Arrays.asList("file.encoding", "java.library.path", "user.dir"));
        properties.remove("maven.ext.class.path");
        properties.keySet().removeIf(name -> name.toString().matches("(maven\\.build\\.cache|mutility)\\..*"));
        properties.put("basedir", module.project.getBasedir());
        properties.put("localRepository", module.session.getLocalRepository().getBasedir());
        return properties;
    }
}
