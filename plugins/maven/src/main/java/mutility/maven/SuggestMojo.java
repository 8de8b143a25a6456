package mutility.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Says why the first survivors survive, and writes tests that kill them. */
@Mojo(name = "suggest", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class SuggestMojo extends Goal {
    /** Called by Maven. */
    public SuggestMojo() {
        super(true);
    }
}
