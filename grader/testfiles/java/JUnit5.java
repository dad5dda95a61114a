package fairgrader;

import java.util.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs a class of JUnit 5 tests. A method is one test, however many it makes as it runs. */
public final class JUnit5 extends Progress {
    static class Canary {
        @org.junit.jupiter.api.Test
        void fails() {
            org.junit.jupiter.api.Assertions.assertEquals(3, 1 + 1);
        }
    }

    private final Launcher launcher = LauncherFactory.create();

    public static void main(String[] args) throws Exception {
        new JUnit5().runAll(Canary.class);
    }

    @Override
    void run(Class<?> tests) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(tests))
                .filters(EngineFilter.includeEngines("junit-jupiter"));
        TestPlan plan = launcher.discover(request.build());
        Map<String, String> methods = new LinkedHashMap<>();
        for (TestIdentifier root : plan.getRoots()) addMethods(plan, root, methods);
        Map<String, String> open = chosen(methods);
        PostDiscoveryFilter filter = test -> FilterResult.includedIf(open.containsKey(test.getUniqueId().toString()));
        launcher.execute(request.filters(filter).build(), new TestExecutionListener() {
            private boolean isRunning;

            @Override public void executionStarted(TestIdentifier test) {
                if (open.containsKey(test.getUniqueId())) {
                    isRunning = true;
                    begin(open.get(test.getUniqueId()));
                }
            }

            @Override public void executionSkipped(TestIdentifier where, String reason) {
                lose(where, "skipped", null);
            }

            @Override public void executionFinished(TestIdentifier where, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) lose(where, "skipped", null);
                else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    lose(where, "failed", result.getThrowable().orElse(null));
                }
                if (open.remove(where.getUniqueId()) != null) {
                    isRunning = false;
                    end();
                }
            }

            private void lose(TestIdentifier where, String outcome, Throwable error) {
                String id = where.getUniqueId();
                if (isRunning) note(outcome, error, open.containsKey(id) ? "" : where.getDisplayName());
                else for (String test : new ArrayList<>(open.keySet())) {
                    if (test.startsWith(id)) settle(open.remove(test), outcome, error);
                }
            }
        });
    }

    private static void addMethods(TestPlan plan, TestIdentifier where, Map<String, String> methods) {
        TestSource source = where.getSource().orElse(null);
        if (source instanceof MethodSource) {
            MethodSource method = (MethodSource) source;
            methods.put(where.getUniqueId(), method.getClassName() + "::" + method.getMethodName());
        }
        for (TestIdentifier child : plan.getChildren(where)) addMethods(plan, child, methods);
    }
}
