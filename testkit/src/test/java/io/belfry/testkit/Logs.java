package io.belfry.testkit;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps the broker's log for each test, and fails a test in which it logged an error that was not taken. */
public final class Logs implements BeforeEachCallback, AfterEachCallback {
    private static final Logger BELFRY = Logger.getLogger("io.belfry");
    private static final Queue<LogRecord> RECORDS = new ConcurrentLinkedQueue<>();

    static {
        BELFRY.setUseParentHandlers(System.getProperty("belfry.seed") != null);
        BELFRY.addHandler(new Handler() {
            @Override
            public void publish(LogRecord record) {
                RECORDS.add(record);
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }

    static void keepOnly(Level level) {
        BELFRY.setLevel(level);
    }

    static List<Throwable> thrown() {
        return RECORDS.stream()
                .map(LogRecord::getThrown)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Removes and returns the messages of one level. */
    static List<String> take(Level level) {
        List<LogRecord> taken = RECORDS.stream()
                .filter(record -> record.getLevel().equals(level))
                .toList();
        RECORDS.removeAll(new HashSet<>(taken));
        return taken.stream().map(LogRecord::getMessage).toList();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        RECORDS.clear();
        keepOnly(Level.INFO);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        for (LogRecord record : RECORDS) {
            if (record.getLevel().equals(Level.SEVERE)) {
                throw new AssertionError("The broker logged an error: " + record.getMessage(), record.getThrown());
            }
        }
    }
}
