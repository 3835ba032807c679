package io.belfry.queue.state;

import io.belfry.shard.internal.Stamp;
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
final class Journal implements AutoCloseable {
    private record Step(Stamp stamp, Command command) {}

    private final Path base;
    private final List<Step> log = new ArrayList<>();
    private QueueMachine machine;
    private Path parts;
    private Path links;
    private Map<String, Long> lengths = Map.of();
    private byte[] snapshot;

    Journal(Path base) throws IOException {
        this.base = base;
        restart();
    }

    long[] apply(Stamp stamp, Command command) throws IOException {
        log.add(new Step(stamp, command));
        machine.advance(stamp);
        return Result.numbersOf(machine.apply(command.encode()));
    }

    QueueMachine machine() {
        return machine;
    }

    Path parts() {
        return parts;
    }

    byte[] image() {
        return Command.bytesOf(machine.capture());
    }

    void snapshot() throws IOException {
        lengths = machine.flush();
        links = link(parts);
        snapshot = image();
        log.clear();
    }

    void restart() throws IOException {
        close();
        machine = new QueueMachine(new Deaf(), () -> null);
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

    private static final class Deaf implements QueueState.Observer {
        @Override
        public void onEntries(Topic topic) {}

        @Override
        public void onTopics() {}
    }
}
