package io.belfry.topic.state;

import io.belfry.log.internal.LeaderTime;
import io.belfry.runtime.internal.ThreadPlatform;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Drives a machine on real files as its shard does: a log, snapshots that link the parts, and restarts from those. */
final class CommandJournal implements AutoCloseable {
    private record Step(LeaderTime stamp, TopicCommand command) {}

    private static final ThreadPlatform PLATFORM = new ThreadPlatform();

    private final Path base;
    private final List<Step> log = new ArrayList<>();
    private TopicMachine machine;
    private Path parts;
    private Path links;
    private Map<String, Long> lengths = Map.of();
    private byte[] snapshot;

    CommandJournal(Path base) throws IOException {
        this.base = base;
        restart();
    }

    long[] apply(LeaderTime stamp, TopicCommand command) throws IOException {
        log.add(new Step(stamp, command));
        machine.advance(stamp);
        return TopicResult.numbersOf(machine.apply(command.encode()));
    }

    TopicMachine machine() {
        return machine;
    }

    Path parts() {
        return parts;
    }

    byte[] image() {
        return machine.capture().toBytes();
    }

    void snapshot() throws IOException {
        lengths = machine.retain();
        links = link(parts);
        machine.release();
        snapshot = image();
        log.clear();
    }

    void restart() throws IOException {
        close();
        machine = new TopicMachine(PLATFORM);
        parts = link(links);
        for (Map.Entry<String, Long> file : lengths.entrySet()) {
            try (var channel = Files.newByteChannel(parts.resolve(file.getKey()), StandardOpenOption.WRITE)) {
                channel.truncate(file.getValue());
            }
        }
        if (snapshot != null) {
            machine.restore(new DataInputStream(new ByteArrayInputStream(snapshot)));
        }
        machine.open(parts);
        for (Step step : log) {
            machine.advance(step.stamp());
            machine.apply(step.command().encode());
        }
    }

    @Override
    public void close() {
        if (machine != null) {
            machine.close();
        }
    }

    private Path link(Path from) throws IOException {
        Path to = Files.createTempDirectory(base, "parts");
        for (String name : lengths.keySet()) {
            Files.createLink(to.resolve(name), from.resolve(name));
        }
        return to;
    }
}
