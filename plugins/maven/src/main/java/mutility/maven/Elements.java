package mutility.maven;

import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Parameter;

/**
 * Tells Maven and IDEs about the usual elements of the configuration. {@link Options} reads the values from the POM
 * itself, so that every key of mutility.toml works, and a misspelt gate is an error.
 */
abstract class Elements extends AbstractMojo {
    /** Leaves the module out. The property is mutility.skip. */
    @Parameter
    boolean skip;

    /** The program's path, or its name on PATH, in place of the one in the repository. */
    @Parameter
    String executable;

    /** The most to run: a share (10%), a count (500) or a time (5m). */
    @Parameter
    String budget;

    /** Mutates only what changed since this git revision. */
    @Parameter
    String diff;

    /** Leaves out the mutants below this utility, from 0 to 1. */
    @Parameter
    String minUtility;

    /** Fails the build if the score is below this, from 0 to 100. */
    @Parameter
    String failUnder;

    /** Fails the build if more mutants than this go undetected, apart from the accepted ones. */
    @Parameter
    String maxSurvivors;

    /** How many JVMs work at once. */
    @Parameter
    String jobs;

    /** How many entries each list shows, or "all". */
    @Parameter
    String top;

    /** Operators, or sets of them such as pit. */
    @Parameter
    List<String> operators;

    /** The only files, folders, classes or packages to mutate. */
    @Parameter
    List<String> include;

    /** Files, folders, classes or packages not to mutate. */
    @Parameter
    List<String> exclude;

    /** The reports to write, each as NAME or NAME=FILE. */
    @Parameter
    List<String> format;
}
