package io.belfry.bench.harness;

/** The way into a system, for one thread. It waits when the system pushes back, and so loses nothing. */
@FunctionalInterface
public interface BenchPublisher {
    void publish(NetworkEvent event) throws Exception;

    /** Sends what it has held back, and waits for the confirmations that are due. */
    default void flush() throws Exception {}

    /** What {@link #flush} does. */
    @FunctionalInterface
    interface Flush {
        void run() throws Exception;
    }

    static BenchPublisher of(BenchPublisher each, Flush flush) {
        return new BenchPublisher() {
            @Override
            public void publish(NetworkEvent event) throws Exception {
                each.publish(event);
            }

            @Override
            public void flush() throws Exception {
                flush.run();
            }
        };
    }
}
