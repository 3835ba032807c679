package io.belfry.shell.output;

import io.belfry.model.internal.Text;
import java.io.PrintStream;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Says how far a long job has come, and nothing about a short one. A terminal gets one line that is rewritten and
 * finally erased; a script gets a whole line now and then. For one thread.
 */
public final class ProgressPrinter implements AutoCloseable {
    private static final Duration TERMINAL_PACE = Duration.ofMillis(500);
    private static final Duration SCRIPT_PACE = Duration.ofSeconds(5);
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream err;
    private final boolean terminal;
    private final LongSupplier nanoTime;
    private long last;
    private boolean shown;

    /** Takes a stream other than the command's output, so that progress lines do not mix with that output. */
    public ProgressPrinter(PrintStream err, boolean terminal, LongSupplier nanoTime) {
        this.err = err;
        this.terminal = terminal;
        this.nanoTime = nanoTime;
        this.last = nanoTime.getAsLong();
    }

    /** Reports that a step has got through some events, which are {@code done} parts of {@code total}. */
    public void report(String step, long events, long done, long total) {
        report(() -> step + ": " + Math.min(100, 100 * done / Math.max(1, total)) + "%, " + Text.events(events));
    }

    /** Reports in any words, which are asked for only when a line is due. */
    public void report(Supplier<String> words) {
        long now = nanoTime.getAsLong();
        if (now - last < (terminal ? TERMINAL_PACE : SCRIPT_PACE).toNanos()) {
            return;
        }
        last = now;
        String line = words.get();
        if (terminal) {
            err.print(ERASE_LINE + line);
            shown = true;
        } else {
            err.println(line);
        }
        err.flush();
    }

    @Override
    public void close() {
        if (shown) {
            err.print(ERASE_LINE);
            err.flush();
        }
    }
}
