package mutility.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Writes the mutility.toml that matches the build's settings for PIT. */
@Mojo(name = "import-pit", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ImportPitMojo extends Goal {
    /** Called by Maven. */
    public ImportPitMojo() {
        super(false);
    }
}
