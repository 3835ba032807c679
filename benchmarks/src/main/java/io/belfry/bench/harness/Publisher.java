package io.belfry.bench.harness;

/** The way into a system, for one thread. It waits when the system pushes back, and so loses nothing. */
@FunctionalInterface
public interface Publisher {
    void publish(PortStats event) throws Exception;

    /** Sends what it has held back, and waits for the confirmations that are due. */
    default void flush() throws Exception {}

    /** What {@link #flush} does. */
    @FunctionalInterface
    interface Flush {
        void run() throws Exception;
    }

    static Publisher of(Publisher each, Flush flush) {
        return new Publisher() {
            @Override
            public void publish(PortStats event) throws Exception {
                each.publish(event);
            }

            @Override
            public void flush() throws Exception {
                flush.run();
            }
        };
    }
}
