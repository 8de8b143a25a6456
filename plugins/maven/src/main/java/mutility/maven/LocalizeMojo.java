package mutility.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Ranks methods or statements as the cause of the failing tests. */
@Mojo(name = "localize", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class LocalizeMojo extends Goal {
    /** Called by Maven. */
    public LocalizeMojo() {
        super(true);
    }
}
