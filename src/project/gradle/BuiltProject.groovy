package mutility.gradle

import org.gradle.api.Project
import org.gradle.api.Task
import org.gradle.api.tasks.bundling.AbstractArchiveTask
import org.gradle.api.tasks.testing.Test

/**
 * One Java project, in the form that recording.rs reads. It is made from the configured project and keeps no part of
 * Gradle's model, so the configuration cache can store it. Files are looked at only when it is described.
 */
class BuiltProject {
    private final Map settings
    private final MainCode main
    private final List<TestRun> runs
    private final Map<File, Collection<File>> unpacked

    BuiltProject(Project project, Map<File, Collection<File>> unpacked) {
        this.unpacked = unpacked
        main = new MainCode(project)
        runs = testTasks(project).collect { new TestRun(project, it) }
        settings = [
            position: project.rootProject.allprojects.toList().indexOf(project),
            dir: project.projectDir.path,
            outputs: [project, project.rootProject].collect { it.layout.buildDirectory.get().asFile.path },
            warnings: [],
        ]
    }

    /** Call it once the project's prerequisites have run. */
    Map describe() {
        Map<File, Collection<File>> contents = unpacked
        Closure<List<String>> folders = { Collection<File> files -> files.collectMany { contents[it] ?: [it] }*.path }
        settings + [main: main.describe(folders), runs: runs*.describe(folders)]
    }

    /** The folders that each of the build's own jars is packed from. */
    static Map<File, Collection<File>> jarContents(Project root) {
        Map<File, Collection<File>> jars = [:]
        root.allprojects.findAll { it.plugins.hasPlugin('java') }.each { project ->
            project.sourceSets.each { set ->
                Task jar = project.tasks.findByName(set.jarTaskName)
                if (jar instanceof AbstractArchiveTask) {
                    jars[jar.archiveFile.get().asFile] = set.output.files.toList()
                }
            }
        }
        jars
    }

    /** The classes of all tests, and all else that the task `test` needs, such as the jars of agents. */
    static List<Object> prerequisites(Project project) {
        ['classes'] + testTasks(project).collect { task ->
            task.name == 'test' ? task.taskDependencies.getDependencies(task) : [task.classpath, task.testClassesDirs]
        }
    }

    /** The task `test`, and then the other test tasks that `check` runs. */
    static List<Test> testTasks(Project project) {
        Task check = project.tasks.findByName('check')
        Collection<Task> checked = check ? check.taskDependencies.getDependencies(check) : []
        project.tasks.withType(Test).names.sort(false) { it == 'test' ? '' : it }
            .findAll { name -> name == 'test' || checked.any { it.path == project.absoluteProjectPath(name) } }
            .collect { project.tasks.getByName(it) }
    }
}
