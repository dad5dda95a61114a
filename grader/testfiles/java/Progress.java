package fairgrader;

import java.io.*;
import java.lang.management.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/**
 * Follows JUnit through its tests: chooses them, times them and reports each one.
 *
 * <p>The grader's side is grader/run/junit.py. Nothing here is static, so that a program cannot
 * simply look up the seal.
 */
abstract class Progress {
    private final PrintStream report = System.out;
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Map<Long, Long> nanosByThread = new HashMap<>();
    private final Map<String, Double> wanted = new HashMap<>();
    private final Set<String> leftOut = new HashSet<>();
    private final Properties order = new Properties();
    private Map<String, String> fields = new HashMap<>(); // Of the test that is running.
    private double started;
    private Throwable failedInitializer;

    /** Runs the chosen tests of a class, and calls `begin` and `end` for each. */
    abstract void run(Class<?> tests) throws Exception;

    /** Runs the tests between two runs of one that has to fail, and ends the process. */
    final void runAll(Class<?> canary) throws Exception {
        readOrder();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(nowhere());
        run(canary);
        System.setErr(nowhere());
        started = seconds();
        Thread watch = new Thread(this::watch);
        watch.setDaemon(true);
        watch.start();
        try {
            run(Class.forName(order.getProperty("class"), false, canary.getClassLoader()));
        } catch (Throwable error) {
            settle("", "failed", error);
        }
        run(canary);
        Runtime.getRuntime().halt(0); // No thread or shutdown hook of the program may go on.
    }

    /** Names tests, given in order as CLASS::METHOD, and returns those that are to run. */
    final <T> Map<T, String> chosen(Map<T, String> methods) {
        Map<T, String> names = new LinkedHashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        methods.forEach((test, method) -> {
            String name = method.substring(method.lastIndexOf('.') + 1).replace("$", "::");
            int number = counts.merge(method, 1, Integer::sum);
            name += Collections.frequency(methods.values(), method) > 1 ? "[" + number + "]" : "";
            if (method.startsWith("fairgrader.")) {
                names.put(test, order.getProperty("canary"));
            } else if (!leftOut.contains(name) && (order.containsKey("all") || wanted.containsKey(name))) {
                names.put(test, name);
                send(Collections.singletonMap("planned", name));
            }
        });
        return names;
    }

    final synchronized void begin(String name) {
        send(Collections.singletonMap("begun", name));
        fields = new HashMap<>();
        fields.put("part", name);
        started = seconds();
    }

    /** Notes the first reason why the running test does not pass. */
    final synchronized void note(String outcome, Throwable error, String parameters) {
        if (fields.putIfAbsent("outcome", outcome) == null && error != null) {
            fields.put("parameters", parameters);
            // Java says only once why a class could not be initialized.
            if (error instanceof ExceptionInInitializerError) failedInitializer = error;
            boolean isRepeat = error instanceof NoClassDefFoundError && failedInitializer != null;
            Errors.describe(isRepeat ? failedInitializer : error, fields);
        }
    }

    final synchronized void end() {
        fields.putIfAbsent("outcome", "passed");
        fields.put("milliseconds", Long.toString((long) ((seconds() - started) * 1000)));
        send(fields);
        // A thread that is stuck, or a full heap, must not fail the next test.
        if (fields.get("outcome").matches("timeout|memory")) Runtime.getRuntime().halt(0);
        fields = new HashMap<>();
        started = seconds();
    }

    /** Reports a test that JUnit has not started. */
    final synchronized void settle(String name, String outcome, Throwable error) {
        begin(name);
        note(outcome, error, "");
        end();
    }

    private void watch() {
        while (true) {
            try {
                Thread.sleep(100);
                stopIfLate();
            } catch (InterruptedException | OutOfMemoryError ignored) {
                // The program has no say in this.
            }
        }
    }

    private synchronized void stopIfLate() {
        double usual = Double.parseDouble(order.getProperty("seconds"));
        if (seconds() - started <= wanted.getOrDefault(fields.get("part"), usual)) return;
        if (!fields.containsKey("outcome")) {
            List<StackTraceElement> frames = new ArrayList<>();
            Thread.getAllStackTraces().values().forEach(stack -> Collections.addAll(frames, stack));
            fields.put("outcome", "timeout");
            fields.put("frames", Errors.rows(frames));
        }
        end();
        Runtime.getRuntime().halt(0);
    }

    /** Returns the CPU time of all threads but those that compile or collect garbage. */
    private synchronized double seconds() {
        for (long id : threads.getAllThreadIds()) {
            nanosByThread.merge(id, Math.max(0, threads.getThreadCpuTime(id)), Math::max);
        }
        long nanos = 0;
        for (long own : nanosByThread.values()) nanos += own;
        return nanos / 1e9;
    }

    /** Reads the order and deletes it, before any code of the program runs. */
    private void readOrder() throws IOException {
        Path path = Paths.get(".order");
        for (String line : Files.readAllLines(path)) {
            String[] words = line.split(" ");
            if (words[0].equals("wanted")) wanted.put(words[1], Double.valueOf(words[2]));
            else if (words[0].equals("without")) leftOut.add(words[1]);
            else order.put(words[0], words[1]);
        }
        Files.delete(path);
    }

    private void send(Map<String, String> message) {
        StringJoiner text = new StringJoiner("\0");
        message.forEach((name, value) -> text.add(name).add(value.replace('\0', ' ')));
        byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
        report.println(order.getProperty("seal") + Base64.getEncoder().encodeToString(bytes) + ".");
        report.flush();
    }

    private static PrintStream nowhere() {
        return new PrintStream(new OutputStream() {
            @Override public void write(int one) {}
            @Override public void write(byte[] many, int start, int count) {}
        });
    }
}
