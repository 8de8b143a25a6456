import java.io.PrintStream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the named test classes in the plainest way. Exits with 40 if all pass, and with 41 at the first failure. */
public final class Reference {
    private Reference() {}

    public static void main(String[] classes) {
        PrintStream err = System.err;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String name : classes) {
            request.selectors(DiscoverySelectors.selectClass(name));
        }
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    err.println(test.getUniqueId() + ": " + result.getThrowable());
                    Runtime.getRuntime().halt(41);
                }
            }
        });
        Runtime.getRuntime().halt(40);
    }
}
