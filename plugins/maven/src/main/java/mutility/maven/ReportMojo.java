package mutility.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Writes the last run again, in any format, and fails the build if a gate fails. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ReportMojo extends Goal {
    /** Called by Maven. */
    public ReportMojo() {
        super(false);
    }
}
