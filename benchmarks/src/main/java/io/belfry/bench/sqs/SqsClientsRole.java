package io.belfry.bench.sqs;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.RunFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The clients' JVM. Each client publishes a batch, receives one and deletes that, over and over, on one queue. */
public final class SqsClientsRole implements Role {
    private static final int CLIENTS = 8;
    private static final int BATCH = 10;

    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    private int port;
    private String secret = "";

    private @Nullable String destination;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "create" -> {
                port = command.number(0);
                secret = command.text(1);

                try (SqsClient client = new SqsClient(port, secret)) {
                    destination = client.create("bench");
                }
                return List.of();
            }
            case "drive" -> {
                return List.of(drive(command.time(0)));
            }
            default -> throw command.unknown();
        }
    }

    /** Returns how many were published, once all of them are deleted. */
    private int drive(Duration length) throws InterruptedException, ExecutionException, IOException {
        MessageChecker ledger = new MessageChecker();
        String queue = requireNonNull(destination);
        long end = System.nanoTime() + length.toNanos();
        // Connections are made anew, since a server closes those that idle while the other is measured.
        Callable<Integer> loop = () -> {
            try (SqsClient client = new SqsClient(port, secret)) {
                int taken = 0;
                do {
                    client.publish(queue, ledger.issue(BATCH));
                    taken += take(client, queue, ledger);
                } while (System.nanoTime() - end < 0);
                return taken;
            }
        };
        for (Future<Integer> client : threads.invokeAll(Collections.nCopies(CLIENTS, loop))) {
            client.get();
        }
        drain(queue, ledger);
        return ledger.issued();
    }

    /** It also sees that nothing is left, which a delete that did nothing would show. */
    private void drain(String queue, MessageChecker ledger) throws IOException {
        try (SqsClient client = new SqsClient(port, secret)) {
            long lastProgress = System.nanoTime();
            while (ledger.outstanding() > 0) {
                if (take(client, queue, ledger) > 0) {
                    lastProgress = System.nanoTime();
                } else if (System.nanoTime() - lastProgress > CountingListener.PATIENCE.toNanos()) {
                    throw new RunFailure(
                            "The clients missed " + ledger.outstanding() + " events of " + ledger.issued() + ".");
                }
            }
            long left = client.size(queue);
            if (left != 0) {
                throw new RunFailure("The queue still holds " + left + " messages, though all were deleted.");
            }
        }
    }

    private static int take(SqsClient client, String queue, MessageChecker ledger) throws IOException {
        List<String> bodies = client.receiveAndDelete(queue, BATCH);
        ledger.settle(bodies);
        return bodies.size();
    }
}
