package io.belfry.shell.listening;

import io.belfry.api.Event;
import io.belfry.api.JsonNotification;
import io.belfry.model.internal.EventLine;
import io.belfry.model.internal.EventObserver;
import io.belfry.model.internal.Text;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries events to a terminal. The listener only fills a bounded buffer, so that no publisher waits for a slow reader; what does not fit is counted.
 */
public final class Tail implements EventSink, EventObserver {
    private static final long MAX_BUFFERED_CHARS = 4 << 20;

    private final Queue<String> lines = new ArrayDeque<>();
    private long bufferedChars;
    private long missed;
    private boolean closed;

    @Override
    public void onEvent(Event<JsonNotification> event) {
        if (hasRoom()) {
            add(EventLine.of(event));
        } else {
            onMissed(1);
        }
    }

    @Override
    public synchronized void onMissed(long count) {
        missed += count;
        notifyAll();
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    /**
     * Prints events until there have been enough, the reader has gone or the thread is interrupted.
     *
     * @throws IllegalStateException if the subscription ends first
     */
    public void print(PrintStream out, PrintStream err, long count) {
        long printed = 0;
        long nextReport = System.nanoTime();
        try {
            while (printed < count && !out.checkError()) {
                String line = take();
                if (line != null) {
                    out.println(Text.inert(line));
                    printed++;
                }
                if (line == null || System.nanoTime() - nextReport >= 0) {
                    reportMissed(err);
                    nextReport = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
                }
            }
        } catch (InterruptedException e) {
            // Ctrl-C is how a tail ends. The flag stays clear, or it would close the stream before the last report.
        } finally {
            reportMissed(err);
        }
    }

    private synchronized boolean hasRoom() {
        return bufferedChars < MAX_BUFFERED_CHARS;
    }

    private synchronized void add(String line) {
        lines.add(line);
        bufferedChars += line.length();
        notifyAll();
    }

    /** Returns null when there is only a loss to report. */
    private synchronized @Nullable String take() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        while (lines.isEmpty() && missed == 0) {
            if (closed) {
                throw new IllegalStateException("The tail was unsubscribed, or the broker stopped.");
            }
            wait();
        }
        String line = lines.poll();
        if (line != null) {
            bufferedChars -= line.length();
        }
        return line;
    }

    private void reportMissed(PrintStream err) {
        long count;
        synchronized (this) {
            count = missed;
            missed = 0;
        }
        if (count > 0) {
            err.println("Missed " + Text.events(count) + ".");
            err.flush();
        }
    }
}
