package mutility.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** The program as a Maven artifact, which has the plug-ins' group and version, and one classifier for each platform. */
public final class Program {
    /** The artifact's id. */
    public static final String NAME = "mutility";
    /** The artifact's extension on every platform, as for protoc. */
    public static final String EXTENSION = "exe";

    private Program() {}

    /**
     * Names this platform as os-maven-plugin does.
     *
     * @return a classifier such as linux-x86_64 or osx-aarch_64
     */
    public static String classifier() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replaceAll("[^a-z].*", "");
        String processor = System.getProperty("os.arch").replaceAll("\\W", "");
        return (system.equals("mac") ? "osx" : system) + "-"
                + processor.replace("amd64", "x86_64").replace("aarch64", "aarch_64");
    }

    /**
     * Explains that no repository has the artifact.
     *
     * @param coordinates its group, id and version
     * @return the cause and the remedy
     */
    public static String missing(String coordinates) {
        if (classifier().startsWith("windows")) {
            return "mutility does not run on Windows. Run the build in WSL, or set the property mutility.skip.";
        }
        return "There is no mutility for the platform " + classifier() + ": the build's repositories lack "
                + coordinates + ":" + classifier() + "@" + EXTENSION
                + ". Install it there, or name the program in the property mutility.executable.";
    }

    /**
     * Makes a file from a repository executable.
     *
     * @param artifact the file
     * @return its path, or that of a temporary copy if the repository is read-only
     * @throws IOException if no copy can be made
     */
    public static String executable(File artifact) throws IOException {
        if (artifact.canExecute() || artifact.setExecutable(true, false) && artifact.canExecute()) {
            return artifact.getPath();
        }
        File folder = Files.createTempDirectory(NAME).toFile();
        File copy = new File(folder, NAME);
        folder.deleteOnExit();
        copy.deleteOnExit();
        Files.copy(artifact.toPath(), copy.toPath(), StandardCopyOption.REPLACE_EXISTING);
        copy.setExecutable(true);
        return copy.getPath();
    }
}
