package io.belfry.bench.harness;

/** Like a {@link RemoteSystem}, but the far listener publishes each event back. */
public interface EchoSystem {
    Publisher startCaller(Ports ports, Tally answers) throws Exception;

    void startEcho(Ports ports) throws Exception;
}
