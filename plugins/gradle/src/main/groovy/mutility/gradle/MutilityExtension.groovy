package mutility.gradle

import org.gradle.api.provider.ListProperty
import org.gradle.api.provider.MapProperty
import org.gradle.api.provider.Property

/** The block `mutility { }`. Each property means what the key of its name means in mutility.toml. */
abstract class MutilityExtension {
    abstract Property<Object> getBudget()

    abstract Property<Object> getDiff()

    abstract Property<Object> getMinUtility()

    abstract Property<Object> getFailUnder()

    abstract Property<Object> getMaxSurvivors()

    abstract Property<Object> getJobs()

    abstract Property<Object> getTop()

    abstract ListProperty<String> getOperators()

    abstract ListProperty<String> getInclude()

    abstract ListProperty<String> getExclude()

    abstract ListProperty<String> getFormat()

    /** Any other key, by its name. */
    abstract MapProperty<String, Object> getOptions()

    /** The program's path, or its name on PATH, in place of the one in the repository. */
    abstract Property<Object> getExecutable()

    /** Those that are set, each as a text or a list of texts. */
    Map<String, Object> all() {
        List<String> names = ['budget', 'diff', 'minUtility', 'failUnder', 'maxSurvivors', 'jobs', 'top', 'operators',
            'include', 'exclude', 'format', 'executable']
        Map<String, Object> named = names.collectEntries { [it, getProperty(it).orNull] }
        (options.get() + named.findAll { it.value != null && it.value != [] }).collectEntries { name, value ->
            [name.toString(), value instanceof Collection ? value*.toString() : value.toString()]
        }
    }
}
