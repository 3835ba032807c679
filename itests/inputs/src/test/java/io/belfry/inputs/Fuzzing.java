package io.belfry.inputs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.events.QueryTarget;
import io.belfry.http.CallTarget;
import io.belfry.http.XmlTarget;
import io.belfry.http.access.SignatureTarget;
import io.belfry.impl.keys.KeyFileTarget;
import io.belfry.impl.sealing.SealTarget;
import io.belfry.inputs.link.FrameTarget;
import io.belfry.inputs.link.MessageTarget;
import io.belfry.inputs.link.PatchTarget;
import io.belfry.inputs.model.EventFileTarget;
import io.belfry.inputs.model.EventTarget;
import io.belfry.inputs.model.FilterTarget;
import io.belfry.inputs.model.JsonTarget;
import io.belfry.inputs.model.PathTarget;
import io.belfry.log.disk.IdentityTarget;
import io.belfry.log.disk.SegmentTarget;
import io.belfry.log.disk.SnapshotTarget;
import io.belfry.log.proposal.EntryTarget;
import io.belfry.provider.akka.SignalTarget;
import io.belfry.provider.hazelcast.GreetingTarget;
import io.belfry.push.endpoint.EndpointTarget;
import io.belfry.topic.routing.HandleTarget;
import io.belfry.topic.segment.PartTarget;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The targets, and what is checked for all of them. */
public final class Fuzzing {
    static final Map<String, Supplier<FuzzTarget>> TARGETS = new TreeMap<>();

    static {
        TARGETS.put("frames", FrameTarget::new);
        TARGETS.put("messages", MessageTarget::new);
        TARGETS.put("seals", SealTarget::new);
        TARGETS.put("key-files", KeyFileTarget::new);
        TARGETS.put("akka", SignalTarget::new);
        TARGETS.put("hazelcast", GreetingTarget::new);
        TARGETS.put("patches", PatchTarget::new);
        TARGETS.put("events", EventTarget::new);
        TARGETS.put("json", JsonTarget::new);
        TARGETS.put("event-files", EventFileTarget::new);
        TARGETS.put("filters", FilterTarget::new);
        TARGETS.put("paths", PathTarget::new);
        TARGETS.put("log-entries", EntryTarget::new);
        TARGETS.put("log-segments", SegmentTarget::new);
        TARGETS.put("snapshots", SnapshotTarget::new);
        TARGETS.put("identity", IdentityTarget::new);
        TARGETS.put("parts", PartTarget::new);
        TARGETS.put("exports", ExportTarget::new);
        TARGETS.put("handles", HandleTarget::new);
        TARGETS.put("forms", FormTarget::new);
        TARGETS.put("calls", CallTarget::new);
        TARGETS.put("xml", XmlTarget::new);
        TARGETS.put("signatures", SignatureTarget::new);
        TARGETS.put("event-queries", QueryTarget::new);
        TARGETS.put("endpoints", EndpointTarget::new);
        TARGETS.put("settings", SettingsTarget::new);
    }

    private Fuzzing() {}

    public static void main(String[] args) {
        TARGETS.keySet().forEach(System.out::println);
    }

    /** Writes a target's seeds, and returns what checks one input. */
    public static MethodHandle prepare(String name, Path corpus) throws Exception {
        Logged.take();
        FuzzTarget chosen = TARGETS.get(name).get();
        int number = 0;
        for (byte[] seed : chosen.seeds()) {
            Files.write(corpus.resolve("seed-" + number++), seed);
        }
        var signature = MethodType.methodType(boolean.class, FuzzTarget.class, byte[].class);
        return MethodHandles.lookup()
                .findStatic(Fuzzing.class, "check", signature)
                .bindTo(chosen);
    }

    /** Returns whether the input was accepted, and throws if the target found a fault, logged one, or took too much. */
    static boolean check(FuzzTarget target, byte[] input) throws Exception {
        Logged.take();
        for (int round = 1; ; round++) {
            long before = Allocation.ofThisThread();
            boolean accepted = target.accepts(input.clone());
            long allocated = Allocation.ofThisThread() - before;
            assertEquals(
                    List.of(),
                    Logged.take().stream()
                            .filter(line -> line.startsWith("SEVERE"))
                            .toList());
            if (allocated <= target.allowance(input.length)) {
                return accepted;
            }
            // The first round may have loaded classes and tables.
            assertEquals(1, round, () -> input.length + " bytes of input allocated " + allocated);
        }
    }
}
