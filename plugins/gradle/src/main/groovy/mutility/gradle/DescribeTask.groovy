package mutility.gradle

import groovy.json.JsonOutput
import org.gradle.api.DefaultTask
import org.gradle.api.provider.Property
import org.gradle.api.tasks.Internal
import org.gradle.api.tasks.TaskAction
import org.gradle.api.tasks.UntrackedTask

/** Describes one project once it is compiled. */
@UntrackedTask(because = 'Its result stays in memory')
abstract class DescribeTask extends DefaultTask {
    @Internal
    String projectPath

    /** Null unless it is a Java project. */
    @Internal
    BuiltProject built

    /** The service Descriptions. It has no type here, since sibling projects may each load the plug-in anew. */
    @Internal
    abstract Property<Object> getDescriptions()

    @TaskAction
    void describe() {
        if (built != null) {
            descriptions.get().byPath[projectPath] = JsonOutput.toJson(built.describe())
        }
    }
}
