package io.belfry.bench.harness;

import java.nio.file.Path;
import java.util.List;

/** Three servers that replicate what a client in a process of its own gives them. It needs a public constructor, and lives until the JVM ends. */
public interface ClusterSystem {
    int MEMBERS = 3;

    /** What a client does, over and over. */
    enum Work {
        TOPIC("topic", "events/s", QueueSystem.IN_FLIGHT),
        COMMIT("commit", "commits/s", 256),
        SERIAL_COMMIT("commit-serial", "commits/s", 1),
        /** A linearizable read of one value. */
        SERIAL_READ("read-serial", "reads/s", 1);

        public final String scenario;
        public final String unit;
        public final int inFlight;

        Work(String scenario, String unit, int inFlight) {
            this.scenario = scenario;
            this.unit = unit;
            this.inFlight = inFlight;
        }
    }

    /** One whose servers are JVMs of the benchmark. Any other starts its servers as its client connects. */
    interface InJvms extends ClusterSystem {
        void serve(int member, List<Integer> ports, Path folder);
    }

    /** Returns once the cluster is ready. The last of the ports is the client's own. */
    void connect(List<Integer> ports, Path folder) throws Exception;

    /** The listener hears each event once the cluster has given it back. */
    BenchPublisher open(Work work, CountingListener listener) throws Exception;
}
