package io.belfry.inputs;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Belfry's warnings and errors. Nothing else is logged. */
final class Logged extends Handler {
    private static final Logger BELFRY = Logger.getLogger("io.belfry");
    private static final List<String> LINES = new ArrayList<>();

    static {
        Logger.getLogger("").setLevel(Level.OFF);
        BELFRY.setLevel(Level.WARNING);
        BELFRY.setUseParentHandlers(false);
        BELFRY.addHandler(new Logged());
    }

    /** The lines since the last call, each with its level first and its causes last. */
    static synchronized List<String> take() {
        List<String> taken = List.copyOf(LINES);
        LINES.clear();
        return taken;
    }

    private static synchronized void add(String line) {
        LINES.add(line);
    }

    @Override
    public void publish(LogRecord entry) {
        var line = new StringBuilder(entry.getLevel() + " " + entry.getMessage());
        for (Throwable cause = entry.getThrown(); cause != null; cause = cause.getCause()) {
            line.append(' ')
                    .append(cause)
                    .append(Stream.of(cause.getStackTrace()).limit(4).toList());
        }
        add(line.toString());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
