package io.belfry.shell.listening;

/** Where a subscription writes. */
@FunctionalInterface
public interface Lines {
    /** Returns once the line, to which it adds the end, has reached the operating system. */
    void append(String line);
}
