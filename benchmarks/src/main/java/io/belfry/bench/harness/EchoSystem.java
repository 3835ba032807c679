package io.belfry.bench.harness;

/** Like a {@link RemoteSystem}, but the far listener publishes each event back. */
public interface EchoSystem {
    BenchPublisher startCaller(BenchPorts ports, CountingListener answers) throws Exception;

    void startEcho(BenchPorts ports) throws Exception;
}
