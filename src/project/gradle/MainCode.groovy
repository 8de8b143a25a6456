package mutility.gradle

import java.nio.charset.Charset
import org.gradle.api.Project
import org.gradle.api.file.FileCollection
import org.gradle.api.tasks.SourceSet
import org.gradle.api.tasks.compile.JavaCompile
import org.gradle.process.CommandLineArgumentProvider

/** How a project's main code is compiled. */
class MainCode {
    private final Map settings
    private final File ownClasses
    private final FileCollection allClasses
    private final FileCollection classpath
    private final FileCollection processors
    private final List<String> languageLevel
    private final boolean debug
    private final List<String> arguments
    private final List<CommandLineArgumentProvider> providers

    MainCode(Project project) {
        JavaCompile task = project.tasks.compileJava
        SourceSet set = project.sourceSets.main
        File output = project.layout.buildDirectory.get().asFile
        // Groovy's compiler also takes the Java sources in its folders, and has a folder of classes of its own.
        Set<File> sources = set.java.srcDirs + (set.extensions.findByName('groovy')?.srcDirs ?: [])
        settings = [
            jdk: task.javaCompiler.get().metadata.installationPath.asFile.path,
            source_roots: sources.findAll { !it.toPath().startsWith(output.toPath()) }*.path,
            encoding: task.options.encoding ?: Charset.defaultCharset().name(),
        ]
        ownClasses = task.destinationDirectory.get().asFile
        allClasses = set.output.classesDirs
        classpath = task.classpath
        processors = task.options.annotationProcessorPath
        languageLevel = task.options.release.present ? ['--release', task.options.release.get().toString()] :
            ['-source', task.sourceCompatibility, '-target', task.targetCompatibility]
        arguments = task.options.compilerArgs*.toString()
        debug = task.options.debug
        providers = task.options.compilerArgumentProviders.collect()
    }

    /** `folders` turns the files of a classpath into paths. */
    Map describe(Closure<List<String>> folders) {
        // A plug-in that rewrites classes may have javac write to a folder that the tests never see.
        File classes = allClasses.files.sort(false) { it == ownClasses ? 0 : 1 }.find { it.directory } ?: ownClasses
        List<String> free = arguments + providers.collectMany { it.asArguments().toList() }*.toString()
        String processorPath = processors?.asPath
        settings + [
            classes: classes.path,
            classpath: folders(allClasses.files - classes + classpath.files),
            options: (free.any { it.startsWith('--release') } ? [] : languageLevel) + (debug ? ['-g'] : []) +
                (processorPath ? ['-processorpath', processorPath] : ['-proc:none']) + free,
        ]
    }
}
