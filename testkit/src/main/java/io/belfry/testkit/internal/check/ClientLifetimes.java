package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.History.NEVER;
import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.RunFact;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Which client ran on which broker, and until when each was sure to be there. */
final class ClientLifetimes {
    /** One start of one member. */
    static final class Broker {
        final String id;
        final String host;
        final long bornAfter;
        long endingAt = NEVER;

        Broker(String id, String host, long bornAfter) {
            this.id = id;
            this.host = host;
            this.bornAfter = bornAfter;
        }

        /** Not its host's name once another member has replaced the first there. */
        String member() {
            return id.replaceFirst("-[0-9a-f]+$", "");
        }

        boolean isRunning() {
            return endingAt == NEVER;
        }
    }

    private final Map<String, Broker> brokers = new LinkedHashMap<>();
    private final Map<String, Broker> byClient = new HashMap<>();
    private final Map<String, Long> stoppingAt = new HashMap<>();

    ClientLifetimes(History history) {
        for (HistoryLine<RunFact.Started> line : history.lines(RunFact.Started.class)) {
            RunFact.Started started = line.fact();
            if (!brokers.containsKey(started.broker())) {
                end(line.host(), line.at());
                brokers.put(started.broker(), new Broker(started.broker(), line.host(), started.bornAfter()));
            }
            byClient.put(line.client(), brokers.get(started.broker()));
        }
        history.lines(RunFact.Ending.class).forEach(line -> end(line.fact().host(), line.at()));
        history.lines(RunFact.Stopping.class).forEach(line -> stoppingAt.put(line.client(), line.at()));
    }

    Collection<Broker> brokers() {
        return brokers.values();
    }

    Broker brokerOf(String client) {
        return requireNonNull(byClient.get(client), client);
    }

    long endOf(String client) {
        return Math.min(brokerOf(client).endingAt, stoppingAt.getOrDefault(client, NEVER));
    }

    boolean isRunning(String client) {
        return endOf(client) == NEVER;
    }

    private void end(String host, long at) {
        for (Broker broker : brokers.values()) {
            if (broker.host.equals(host) && broker.bornAfter <= at) {
                broker.endingAt = Math.min(broker.endingAt, at);
            }
        }
    }
}
