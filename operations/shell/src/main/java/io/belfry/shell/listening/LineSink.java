package io.belfry.shell.listening;

import java.util.Map;

/** Where a subscription writes. */
@FunctionalInterface
public interface LineSink {
    /** Writes a JSON object as one line, and returns once that has reached the operating system. */
    void append(Map<String, Object> line);
}
