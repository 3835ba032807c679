package io.belfry.testkit.internal.check;

import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Line;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The instances and the publications of a history, joined by what was heard. */
final class Notifications {
    final History history;
    final Circumstances circumstances;
    final Lives lives;
    final Map<Long, Instance> instances = new LinkedHashMap<>();
    final Map<Long, Publication> publications = new LinkedHashMap<>();

    /** When the registries were last seen to agree, with every event settled. All before was checked then. */
    final long restedAt;

    /** Those that the publishers may have known since then. */
    final List<Instance> recentInstances;

    final List<Publication> recentPublications;

    Notifications(History history, Circumstances circumstances) {
        this.history = history;
        this.circumstances = circumstances;
        lives = new Lives(history);
        history.operations(SignalFact.Subscribe.class)
                .forEach((id, subscribe) -> instances.put(id, new Instance(subscribe, lives)));
        history.operations(SignalFact.Publish.class)
                .forEach((id, publish) -> publications.put(id, new Publication(publish, lives)));
        for (Line<SignalFact.Registered> line : history.lines(SignalFact.Registered.class)) {
            instance(line.fact().instance()).subscription = line.fact().subscription();
        }
        for (Line<SignalFact.Closing> line : history.lines(SignalFact.Closing.class)) {
            Instance instance = instance(line.fact().instance());
            instance.closingAt = Math.min(instance.closingAt, line.at());
        }
        for (Line<SignalFact.Closed> line : history.lines(SignalFact.Closed.class)) {
            instance(line.fact().instance()).closedAt = line.at();
        }
        for (Line<SignalFact.Missed> line : history.lines(SignalFact.Missed.class)) {
            instance(line.fact().instance()).misses.add(line);
        }
        history.lines(SignalFact.Heard.class).forEach(this::hear);
        restedAt = history.last(RunFact.Rested.class).map(Line::at).orElse(Long.MIN_VALUE);
        recentInstances = instances.values().stream()
                .filter(instance -> instance.closingAt > restedAt)
                .toList();
        recentPublications = publications.values().stream()
                .filter(event -> event.at() > restedAt)
                .toList();
    }

    private void hear(Line<SignalFact.Heard> line) {
        Instance instance = instance(line.fact().instance());
        instance.hearings.add(line);
        Publication event = publications.get(line.fact().event());
        if (event != null) {
            event.hearings.add(new Publication.Hearing(instance, line.at()));
        }
    }

    private Instance instance(long id) {
        return requireNonNull(instances.get(id));
    }
}
