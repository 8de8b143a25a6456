package mutility.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Puts the last run's survivors on the accepted list, or prunes the list. */
@Mojo(name = "accept", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class AcceptMojo extends Goal {
    /** Called by Maven. */
    public AcceptMojo() {
        super(false);
    }
}
