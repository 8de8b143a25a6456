package mutility.gradle

import groovy.json.JsonOutput
import mutility.launcher.Launcher
import mutility.launcher.Program
import org.gradle.api.DefaultTask
import org.gradle.api.GradleException
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.logging.Logger
import org.gradle.api.provider.MapProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.Internal
import org.gradle.api.tasks.TaskAction
import org.gradle.api.tasks.UntrackedTask

/** Runs one command of the program. */
@UntrackedTask(because = 'The program stores its verdicts, and runs only what a change may have affected')
abstract class MutilityTask extends DefaultTask {
    @Internal
    String command

    @Internal
    File dir

    /** The paths of the projects whose descriptions the command needs. */
    @Internal
    List<String> projects = []

    /** Arguments with which another Gradle would see the project as this one does. */
    @Internal
    List<String> arguments

    /** The program's group, id and version. */
    @Internal
    String coordinates

    /** Empty if no repository has it. */
    @Internal
    abstract ConfigurableFileCollection getProgram()

    @Internal
    abstract MapProperty<String, Object> getConfigured()

    /** The properties that start with `mutility.`. */
    @Internal
    abstract MapProperty<String, String> getGiven()

    /** As in DescribeTask. */
    @Internal
    abstract Property<Object> getDescriptions()

    /** One of the plug-in's own options, or null. */
    String option(String name) {
        given.get().getOrDefault("mutility.$name".toString(), configured.get()[name])
    }

    @TaskAction
    void start() {
        Logger log = logger
        if (option('skip') in ['', 'true']) {
            log.lifecycle('mutility is skipped.')
            return
        }
        if (!option('executable') && program.empty) {
            throw new GradleException(Program.missing(coordinates) + ' The local one is `mavenLocal()`.')
        }
        String executable = option('executable') ?: Program.executable(program.singleFile)
        if (command == 'run') {
            log.lifecycle('In the commands below, `mutility` is {}', executable)
        }
        String request = JsonOutput.toJson([
            command: command,
            tool: 'Gradle',
            arguments: arguments,
            configured: configured.get(),
            given: given.get().collectEntries { name, value -> [name - 'mutility.', value] },
            modules: descriptions.get().byPath.subMap(projects).values(),
        ])
        Launcher launcher = new Launcher({ log.lifecycle(it) }, { log.warn(it) }, null)
        Optional<String> failure = launcher.run(executable, dir, request)
        if (failure.present) {
            throw new GradleException(failure.get())
        }
    }
}
