package mutility.gradle

import java.util.concurrent.ConcurrentHashMap
import org.gradle.api.services.BuildService
import org.gradle.api.services.BuildServiceParameters

/** The projects' descriptions by their paths. They hold the tests' passwords, so they stay in memory. */
abstract class Descriptions implements BuildService<BuildServiceParameters.None> {
    final Map<String, String> byPath = new ConcurrentHashMap<>()
}
