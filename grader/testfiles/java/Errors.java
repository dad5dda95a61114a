package fairgrader;

import java.util.*;

/** Describes what a test has thrown, in the fields of a message. */
final class Errors {
    private static final String NOT_OWN = "(java|jdk|sun|junit|org\\.junit|fairgrader)\\..*";

    static void describe(Throwable thrown, Map<String, String> fields) {
        Throwable error = thrown;
        for (int depth = 0; depth < 5 && inner(error) != null; depth++) error = inner(error);
        String name = error.getClass().getSimpleName(), message = message(error);
        if (error instanceof OutOfMemoryError) fields.put("outcome", "memory");
        if (name.matches("TestTimedOut.*|Timeout.*|AssertionFailedError") && message.contains("timed out after")) {
            fields.put("outcome", "timeout"); // By the test's own limit.
        }
        fields.put("classes", name + (error instanceof AssertionError ? " AssertionError" : ""));
        fields.put("message", message);
        fields.put("frames", rows(Arrays.asList(error.getStackTrace())));
        if (name.equals("ComparisonFailure")) { // Its message leaves out a part of both strings.
            try {
                fields.put("expected", clipped(error.getClass().getMethod("getExpected").invoke(error)));
                fields.put("actual", clipped(error.getClass().getMethod("getActual").invoke(error)));
            } catch (ReflectiveOperationException ignored) {
                // Then the message will do.
            }
        }
    }

    /** Returns "LINE METHOD CLASS FILE" for each frame that may be the program's or the tests'. */
    static String rows(List<StackTraceElement> frames) {
        Set<String> rows = new LinkedHashSet<>();
        for (StackTraceElement at : frames) {
            if (rows.size() < 100 && !at.getClassName().matches(NOT_OWN)) {
                rows.add(at.getLineNumber() + " " + at.getMethodName() + " " + at.getClassName() + " " + at.getFileName());
            }
        }
        return String.join("\n", rows);
    }

    /** Returns the error that this one only wraps, or null. */
    private static Throwable inner(Throwable error) {
        if (error.getClass().getName().equals("org.opentest4j.MultipleFailuresError")) {
            return error.getSuppressed().length > 0 ? error.getSuppressed()[0] : null;
        }
        boolean wraps = error instanceof ExceptionInInitializerError
                || message(error).toLowerCase(Locale.ROOT).contains("unexpected exception");
        return wraps ? error.getCause() : null;
    }

    private static String message(Throwable error) {
        try {
            return error.getMessage() == null ? "" : clipped(error.getMessage());
        } catch (RuntimeException | StackOverflowError broken) { // It may be the program's class.
            return "";
        }
    }

    private static String clipped(Object value) {
        String text = String.valueOf(value);
        return text.substring(0, Math.min(text.length(), 5000));
    }
}
