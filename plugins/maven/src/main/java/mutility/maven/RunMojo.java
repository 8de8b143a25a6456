package mutility.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs the best mutants, lists the survivors, and fails the build if a gate fails. */
@Mojo(name = "run", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class RunMojo extends Goal {
    /** Called by Maven. */
    public RunMojo() {
        super(true);
    }
}
