package io.belfry.provider.akka;

import io.belfry.spi.ProxyListener;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Joins what the parts of a session complain of, and tells the broker only of changes. Safe for any thread. */
final class Problems {
    enum Source {
        ENGINE,
        ADDRESSES,
        KEYS,
        PEERS
    }

    private final ProxyListener listener;
    private final Map<Source, List<String>> current = new EnumMap<>(Source.class);

    Problems(ProxyListener listener) {
        this.listener = listener;
    }

    synchronized void set(Source source, List<String> problems) {
        if (!problems.equals(current.getOrDefault(source, List.of()))) {
            current.put(source, List.copyOf(problems));
            listener.onProblems(current.values().stream().flatMap(List::stream).toList());
        }
    }
}
