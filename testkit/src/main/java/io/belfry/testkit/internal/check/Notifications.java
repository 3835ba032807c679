package io.belfry.testkit.internal.check;

import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The instances and the publications of a history, joined by what was heard. */
final class Notifications {
    final History history;
    final RunConditions runConditions;
    final ClientLifetimes lifetimes;
    final Map<Long, ObservedInstance> instances = new LinkedHashMap<>();
    final Map<Long, ObservedPublish> publications = new LinkedHashMap<>();

    /** When the registries were last seen to agree, with every event settled. All before was checked then. */
    final long restedAt;

    /** Those that the publishers may have known since then. */
    final List<ObservedInstance> recentInstances;

    final List<ObservedPublish> recentPublications;

    Notifications(History history, RunConditions runConditions) {
        this.history = history;
        this.runConditions = runConditions;
        lifetimes = new ClientLifetimes(history);
        history.operations(SignalFact.Subscribe.class)
                .forEach((id, subscribe) -> instances.put(id, new ObservedInstance(subscribe, lifetimes)));
        history.operations(SignalFact.Publish.class)
                .forEach((id, publish) -> publications.put(id, new ObservedPublish(publish, lifetimes)));
        for (HistoryLine<SignalFact.Registered> line : history.lines(SignalFact.Registered.class)) {
            instance(line.fact().instance()).subscription = line.fact().subscription();
        }
        for (HistoryLine<SignalFact.Closing> line : history.lines(SignalFact.Closing.class)) {
            ObservedInstance instance = instance(line.fact().instance());
            instance.closingAt = Math.min(instance.closingAt, line.at());
        }
        for (HistoryLine<SignalFact.Closed> line : history.lines(SignalFact.Closed.class)) {
            instance(line.fact().instance()).closedAt = line.at();
        }
        for (HistoryLine<SignalFact.Missed> line : history.lines(SignalFact.Missed.class)) {
            instance(line.fact().instance()).misses.add(line);
        }
        history.lines(SignalFact.Heard.class).forEach(this::hear);
        restedAt = history.last(RunFact.Rested.class).map(HistoryLine::at).orElse(Long.MIN_VALUE);
        recentInstances = instances.values().stream()
                .filter(instance -> instance.closingAt > restedAt)
                .toList();
        recentPublications = publications.values().stream()
                .filter(event -> event.at() > restedAt)
                .toList();
    }

    private void hear(HistoryLine<SignalFact.Heard> line) {
        ObservedInstance instance = instance(line.fact().instance());
        instance.hearings.add(line);
        ObservedPublish event = publications.get(line.fact().event());
        if (event != null) {
            event.hearings.add(new ObservedPublish.Hearing(instance, line.at()));
        }
    }

    private ObservedInstance instance(long id) {
        return requireNonNull(instances.get(id));
    }
}
