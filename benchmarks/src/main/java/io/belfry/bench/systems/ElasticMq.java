package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.SqsSystem;
import java.nio.file.Path;
import org.elasticmq.NodeAddress;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;

/** ElasticMQ, which keeps its queues in memory and checks no signature. */
public final class ElasticMq implements SqsSystem {
    @Override
    public void serve(int port, Path folder, String secret) {
        System.setProperty("pekko.loglevel", "WARNING");
        // One pool with a thread for each core, as for Akka.
        System.setProperty("pekko.actor.default-dispatcher.fork-join-executor.parallelism-min", "2");
        SQSRestServerBuilder.withInterface(BenchPorts.HOST)
                .withPort(port)
                .withServerAddress(new NodeAddress("http", BenchPorts.HOST, port, ""))
                .start()
                .waitUntilStarted();
    }
}
