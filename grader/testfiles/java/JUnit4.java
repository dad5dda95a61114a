package fairgrader;

import java.util.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;

/** Runs a class of JUnit 4 tests. */
public final class JUnit4 extends Progress {
    public static class Canary {
        @org.junit.Test
        public void fails() {
            org.junit.Assert.assertEquals(3, 1 + 1);
        }
    }

    public static void main(String[] args) throws Exception {
        new JUnit4().runAll(Canary.class);
    }

    @Override
    void run(Class<?> tests) throws Exception {
        Runner runner = Request.aClass(tests).getRunner();
        Map<Description, String> methods = new LinkedHashMap<>();
        for (Description test : leaves(runner.getDescription())) {
            String method = String.valueOf(test.getMethodName()).split("\\[")[0];
            methods.put(test, test.getClassName() + "::" + method);
        }
        // A class that JUnit cannot use has one test of this name, which says why.
        boolean isBroken = methods.values().stream().anyMatch(m -> m.endsWith("::initializationError"));
        Map<Description, String> open = isBroken ? new HashMap<>() : chosen(methods);
        if (!isBroken && open.isEmpty()) return;
        if (!isBroken) only(new HashSet<>(open.keySet())).apply(runner);
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            private Description running;

            @Override public void testStarted(Description test) {
                running = test;
                begin(open.getOrDefault(test, ""));
            }

            @Override public void testFinished(Description test) {
                if (open.remove(test) != null || isBroken) end();
            }

            @Override public void testFailure(Failure failure) {
                lose(failure.getDescription(), "failed", failure.getException());
            }

            @Override public void testAssumptionFailure(Failure failure) {
                lose(failure.getDescription(), "skipped", null);
            }

            @Override public void testIgnored(Description test) {
                lose(test, "skipped", null);
            }

            private void lose(Description where, String outcome, Throwable error) {
                if (where.equals(running)) note(outcome, error, "");
                else for (Description test : leaves(where)) {
                    if (open.containsKey(test)) settle(open.remove(test), outcome, error);
                }
            }
        });
        runner.run(notifier);
    }

    private static Filter only(Set<Description> tests) {
        return new Filter() {
            @Override public boolean shouldRun(Description where) {
                return !Collections.disjoint(tests, leaves(where));
            }

            @Override public String describe() {
                return "the chosen tests";
            }
        };
    }

    private static List<Description> leaves(Description where) {
        List<Description> found = new ArrayList<>();
        if (where.isTest()) found.add(where);
        for (Description child : where.getChildren()) found.addAll(leaves(child));
        return found;
    }
}
