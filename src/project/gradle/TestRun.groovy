package mutility.gradle

import java.util.regex.Pattern
import org.gradle.api.Project
import org.gradle.api.artifacts.ModuleVersionIdentifier
import org.gradle.api.file.FileCollection
import org.gradle.api.file.FileTree
import org.gradle.api.tasks.SourceSet
import org.gradle.api.tasks.testing.Test
import org.gradle.process.CommandLineArgumentProvider

/** How one test task would run its tests. */
class TestRun {
    private final Map settings
    private final FileCollection classFolders
    private final FileCollection classpath
    private final FileCollection launcher
    private final FileTree candidates
    private final List<String> includes
    private final List<String> excludes
    private final List<CommandLineArgumentProvider> providers

    TestRun(Project project, Test task) {
        classFolders = task.testClassesDirs
        classpath = task.classpath
        launcher = launcherFor(project, task)
        candidates = task.candidateClassFiles
        includes = task.filter.includePatterns*.toString()
        excludes = task.filter.excludePatterns*.toString()
        providers = task.jvmArgumentProviders.findAll { !it.class.name.contains('Jacoco') }
        boolean isIntegration = task.name != 'test'
        settings = framework(task.options) + [
            skipped: !task.enabled,
            is_integration: isIntegration,
            forks_for_classes: task.forkEvery > 0,
            module_folders: task.modularity.inferModulePath.get() ? classFolders.files*.path : [],
            needs: isIntegration ? preparation(task) : null,
            jdk: task.javaLauncher.get().metadata.installationPath.asFile.path,
            jvm_args: ownJvmArgs(task),
            environment: addedVariables(project, task),
            working_dir: task.workingDir.path,
            reports: reports(project, task),
        ]
    }

    /** `folders` turns the files of a classpath into paths. */
    Map describe(Closure<List<String>> folders) {
        settings + tests() + [
            class_folders: classFolders.files*.path,
            classpath: folders(classpath.files + launcher.files),
            jvm_args: settings.jvm_args + providers.collectMany { it.asArguments().toList() }*.toString(),
        ]
    }

    static Map framework(Object options) {
        boolean platform = options.hasProperty('includeTags')
        boolean testng = options.hasProperty('includeGroups')
        String tags = platform ? 'Tags' : testng ? 'Groups' : 'Categories'
        [
            included_tags: options."include$tags"*.toString(),
            excluded_tags: options."exclude$tags"*.toString(),
            included_engines: platform ? options.includeEngines*.toString() : [],
            excluded_engines: platform ? options.excludeEngines*.toString() : [],
            vintage: options.hasProperty('includeCategories') as boolean,
            testng: [
                suites: testng ? options.suiteXmlFiles*.path : [],
                listeners: testng ? options.listeners*.toString() : [],
            ],
            testng_runs: testng ? 'alone' : 'never',
        ]
    }

    /** Where the tests are reported, and the files whose change outdates a report. */
    static Map reports(Project project, Test task) {
        File folder = task.reports.junitXml.outputLocation.asFile.orNull
        File output = project.layout.buildDirectory.get().asFile
        List<File> sources = sourceSets(project, task).collectMany { it.allSource.srcDirs }
            .findAll { !it.toPath().startsWith(output.toPath()) }
        folder ? [folder: folder.path, inputs: (sources + [project, project.rootProject]*.buildFile)*.path] : null
    }

    /** Those that hold the task's tests. */
    static Collection<SourceSet> sourceSets(Project project, Test task) {
        Set<File> folders = task.testClassesDirs.files
        project.sourceSets.findAll { !it.output.classesDirs.files.disjoint(folders) }
    }

    /** Without those of providers, which may need what other tasks have yet to make. */
    static List<String> ownJvmArgs(Test task) {
        List<CommandLineArgumentProvider> all = task.jvmArgumentProviders.collect()
        task.jvmArgumentProviders.clear()
        try {
            task.allJvmArgs*.toString()
        } finally {
            task.jvmArgumentProviders.addAll(all)
        }
    }

    static Map<String, String> addedVariables(Project project, Test task) {
        // Asking a task for its environment fixes it. If the task is to run too, the configuration cache must
        // notice a changed variable, and it only watches System.getenv.
        Map inherited = project.gradle.taskGraph.hasTask(task) ? System.getenv() : new ProcessBuilder().environment()
        task.environment.collectEntries { name, value -> [name, value.toString()] }
            .findAll { name, value -> inherited[name] != value }
    }

    /** A task that runs before or after this one and does not make its classes, or null. */
    static String preparation(Test task) {
        def compiling = task.classpath.buildDependencies.getDependencies(task) +
            task.testClassesDirs.buildDependencies.getDependencies(task)
        def others = task.taskDependencies.getDependencies(task) + task.finalizedBy.getDependencies(task) - compiling
        others.find { !(it instanceof Test) && !it.actions.empty && !it.name.toLowerCase().contains('jacoco') }?.name
    }

    /** Gradle 8 brings a launcher of its own, which is not on the task's classpath. */
    static FileCollection launcherFor(Project project, Test task) {
        List<ModuleVersionIdentifier> platform = sourceSets(project, task)
            .collect { project.configurations[it.runtimeClasspathConfigurationName] }
            .collectMany { it.incoming.resolutionResult.allComponents*.moduleVersion }
            .findAll { it?.group == 'org.junit.platform' }
        String version = platform.find { it.name == 'junit-platform-engine' }?.version
        if (!version || platform.any { it.name == 'junit-platform-launcher' }) {
            return project.files()
        }
        def jar = project.dependencies.create("org.junit.platform:junit-platform-launcher:$version@jar")
        project.configurations.detachedConfiguration(jar).incoming.artifactView { it.lenient(true) }.files
    }

    /** The classes that the task's filters take in, and the methods. */
    Map tests() {
        List<String> classes = []
        candidates.visit { file ->
            if (file.name.endsWith('.class')) {
                classes += file.path.replaceFirst(/\.class$/, '').replace('/', '.')
            }
        }
        List<String> forMethods = includes.findAll { pattern ->
            !classes.any { matches(pattern, it) } && classes.any { matches(withoutMethod(pattern), it) }
        }
        [
            classes: classes.findAll { name ->
                (includes.empty || includes.any { matches(it in forMethods ? withoutMethod(it) : it, name) }) &&
                    !excludes.any { matches(it, name) }
            },
            included_methods: forMethods.empty ? '' : includes.collect { methods(it) }.join('|'),
            excluded_methods: excludes.collect { methods(it) }.join('|'),
        ]
    }

    /** A filter as the runner's MethodFilter reads it. A dot in it may be the one before a method's name. */
    static String methods(String pattern) {
        String regex = pattern.split(/\*/, -1).collect { part ->
            part.split(/\./, -1).collect { Pattern.quote(it) }.join('(?:/|\\.class#)')
        }.join('.*')
        (pattern =~ /^[A-Z]/ ? '(?:.*/)?' : '') + regex + '(?:\\.class#.*)?'
    }

    static String withoutMethod(String pattern) {
        pattern.replaceFirst(/\.[^.]*$/, '')
    }

    /** Whether a filter takes in a whole class. One that starts with a capital is for simple names. */
    static boolean matches(String pattern, String name) {
        String regex = pattern.split(/\*/, -1).collect { Pattern.quote(it) }.join('.*')
        String subject = pattern =~ /^[A-Z]/ ? name.tokenize('.').last() : name
        [subject, subject + '.', subject.replaceFirst(/\$.*/, '')].any { it ==~ regex }
    }
}
