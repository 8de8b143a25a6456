package mutility.gradle

import mutility.launcher.Program
import org.gradle.api.Plugin
import org.gradle.api.Project
import org.gradle.api.artifacts.Configuration
import org.gradle.api.execution.TaskExecutionGraph
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.testing.Test

/** Adds a task for each command. One task covers the project and all its subprojects. */
class MutilityPlugin implements Plugin<Project> {
    private static final String PREFIX = 'mutility.'
    private static final String DESCRIBE = 'mutilityDescribe'
    private static final List<Map> COMMANDS = [
        [name: 'run', runsTests: true, about: 'Runs the best mutants, and lists the survivors.'],
        [name: 'suggest', runsTests: true, about: 'Says why survivors survive, and writes tests that kill them.'],
        [name: 'localize', runsTests: true, about: 'Ranks methods or statements as the cause of the failing tests.'],
        [name: 'report', runsTests: false, about: 'Writes the last run again, in any format.'],
        [name: 'accept', runsTests: false, about: 'Puts the last run\'s survivors on the accepted list.'],
        [name: 'import-pit', runsTests: false, about: 'Writes the mutility.toml that matches the settings for PIT.'],
    ]

    @Override
    void apply(Project project) {
        MutilityExtension extension = project.extensions.create('mutility', MutilityExtension)
        Provider<Descriptions> descriptions = project.gradle.sharedServices.registerIfAbsent('mutility', Descriptions) {
            // The tasks of several projects share the state folder, and each run uses every core.
            it.maxParallelUsages.set(1)
        }
        addDescribeTasks(project, descriptions)
        String coordinates = MutilityPlugin.getResource('program.txt').getText('UTF-8').trim()
        Configuration program = project.configurations.create('mutilityProgram') { Configuration own ->
            own.canBeConsumed = false
            own.defaultDependencies {
                it.add(project.dependencies.create("$coordinates:${Program.classifier()}@$Program.EXTENSION"))
            }
        }
        COMMANDS.each { Map command ->
            project.tasks.register(taskName(command.name), MutilityTask) { MutilityTask task ->
                task.group = 'verification'
                task.description = command.about
                task.command = command.name
                task.coordinates = coordinates
                task.descriptions.set(descriptions)
                task.usesService(descriptions)
                addOptions(task, project, extension)
                task.program.from {
                    task.option('executable') ? [] : program.incoming.artifactView { it.lenient(true) }.files
                }
                if (command.runsTests) {
                    task.projects = project.allprojects*.path
                    task.dependsOn(project.allprojects*.absoluteProjectPath(DESCRIBE))
                    task.mustRunAfter(project.allprojects*.tasks*.withType(Test))
                }
                if (command.name != 'run') {
                    task.mustRunAfter(taskName('run'))
                }
            }
        }
        project.gradle.taskGraph.whenReady { TaskExecutionGraph graph -> leaveToParents(graph, project, extension) }
    }

    static String taskName(String command) {
        'mutility' + command.split('-')*.capitalize().join()
    }

    static void addOptions(MutilityTask task, Project project, MutilityExtension extension) {
        def start = project.gradle.startParameter
        task.dir = project.projectDir
        task.configured.set(project.provider { extension.all() })
        task.given.putAll(project.providers.systemPropertiesPrefixedBy(PREFIX))
        task.given.putAll(project.providers.gradlePropertiesPrefixedBy(PREFIX))
        Closure<List<String>> flags = { String flag, Map<String, String> properties ->
            properties.findAll { !it.key.startsWith(PREFIX) && !it.key.startsWith('org.gradle.') }
                .collect { "$flag$it.key=$it.value".toString() }.sort()
        }
        task.arguments = (start.offline ? ['--offline'] : []) + flags('-P', start.projectProperties) +
            flags('-D', start.systemPropertiesArgs)
        task.enabled = !('test' in start.excludedTaskNames)
    }

    /** Only a project's own task may resolve its dependencies, so each gets one. */
    static void addDescribeTasks(Project project, Provider<Descriptions> descriptions) {
        Collection<Project> projects = project.allprojects.findAll { !(DESCRIBE in it.tasks.names) }
        projects.each { Project own ->
            own.tasks.register(DESCRIBE, DescribeTask) { DescribeTask task ->
                task.projectPath = own.path
                task.descriptions.set(descriptions)
                task.usesService(descriptions)
                task.dependsOn { own.plugins.hasPlugin('java') ? BuiltProject.prerequisites(own) : [] }
            }
        }
        project.gradle.taskGraph.whenReady { TaskExecutionGraph graph ->
            Collection<Project> wanted =
                projects.findAll { it.plugins.hasPlugin('java') && graph.hasTask(it.absoluteProjectPath(DESCRIBE)) }
            Map<File, Collection<File>> jars = wanted ? BuiltProject.jarContents(project.rootProject) : [:]
            wanted.each { it.tasks.getByName(DESCRIBE).built = new BuiltProject(it, jars) }
        }
    }

    /** If a parent's task covers this project, its own is needed only for options of its own. */
    static void leaveToParents(TaskExecutionGraph graph, Project project, MutilityExtension extension) {
        List<String> names = COMMANDS.collect { taskName(it.name) }
        for (String name in names.findAll { graph.hasTask(project.absoluteProjectPath(it)) }) {
            for (Project parent = project.parent; parent != null; parent = parent.parent) {
                if (graph.hasTask(parent.absoluteProjectPath(name))) {
                    Map theirs = parent.tasks.getByName(name).configured.get()
                    project.tasks.getByName(name).enabled &= extension.all().any { it.value != theirs[it.key] }
                }
            }
        }
    }
}
