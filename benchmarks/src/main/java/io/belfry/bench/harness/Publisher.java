package io.belfry.bench.harness;

/** The way into a system, for one thread. It waits when the system pushes back, and so loses nothing. */
@FunctionalInterface
public interface Publisher {
    void publish(PortStats event) throws InterruptedException;
}
