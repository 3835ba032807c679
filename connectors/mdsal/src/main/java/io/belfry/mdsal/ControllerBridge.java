package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.mdsal.BridgeReport.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries what only a whole controller has: its datastore's changes, and its devices. Guarded by the bridge's lock. */
final class ControllerBridge {
    private final BridgeSides sides;
    private final ControllerServices controller;
    private final DeviceSessions devices;
    private final Map<String, ChangeFeed> feeds = new HashMap<>();
    private final Map<String, TypeAccount> accounts = new HashMap<>();
    private final List<String> problems = new ArrayList<>();
    private List<ChangeRule> rules = List.of();
    private @Nullable BridgePlan followed;

    ControllerBridge(BridgeSides sides, ControllerServices controller, Runnable onChange) {
        this.sides = sides;
        this.controller = controller;
        devices = new DeviceSessions(sides, controller, onChange);
    }

    @SuppressWarnings("ReferenceEquality") // Any change makes a new plan.
    void follow(BridgePlan plan) {
        if (plan != followed) {
            followed = plan;
            followChanges(plan);
            devices.watchTopology(plan.models().context());
        }
        devices.follow(plan.settings().deviceRules());
    }

    Stream<BridgeReport.Row> rows() {
        return Stream.concat(rules.stream().map(this::rowOf), devices.rows().stream());
    }

    Stream<String> problems() {
        return Stream.of(
                        problems.stream(),
                        feeds.values().stream().flatMap(feed -> feed.problem().stream()),
                        devices.problems().stream())
                .flatMap(each -> each);
    }

    List<String> claims() {
        return devices.heldIds();
    }

    boolean isStarting() {
        return feeds.values().stream().anyMatch(ChangeFeed::isStarting);
    }

    void close() {
        feeds.values().forEach(ChangeFeed::close);
        devices.close();
    }

    private void followChanges(BridgePlan plan) {
        rules = plan.settings().changeRules();
        problems.clear();
        accounts.keySet().retainAll(rules.stream().map(ChangeRule::name).toList());
        Map<String, ChangeEvents> wanted = new HashMap<>();
        rules.forEach(rule -> eventsOf(rule, plan).ifPresent(events -> wanted.put(rule.name(), events)));
        int backlog = plan.settings().maxBacklogBytes();
        for (var open : Map.copyOf(feeds).entrySet()) {
            ChangeEvents events = wanted.get(open.getKey());
            if (events == null || !open.getValue().follow(events, backlog)) {
                open.getValue().close();
                feeds.remove(open.getKey());
            }
        }
        wanted.forEach((name, events) ->
                feeds.computeIfAbsent(name, unused -> new ChangeFeed(sides, controller, events, backlog)));
    }

    private Optional<ChangeEvents> eventsOf(ChangeRule rule, BridgePlan plan) {
        try {
            var path = new WatchedPath(rule.path(), plan.models().context());
            if (rule.store() == ChangeRule.Store.CONFIG && !path.isConfiguration()) {
                throw new IllegalArgumentException("its node is not configuration. Set its store to operational.");
            }
            return Optional.of(new ChangeEvents(rule, path, sides.view(), accountOf(rule)));
        } catch (IllegalArgumentException e) {
            problems.add("Rule " + rule.name() + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    private BridgeReport.Row rowOf(ChangeRule rule) {
        Optional<ChangeFeed> feed = Optional.ofNullable(feeds.get(rule.name()));
        return accountOf(rule)
                .outgoingRow(
                        rule.eventType(),
                        rule.name(),
                        feed.map(ChangeFeed::state).orElse(State.NO_MODEL),
                        rule.priority(),
                        Guarantee.AT_LEAST_ONCE,
                        feed.map(ChangeFeed::waiting).orElse(0));
    }

    private TypeAccount accountOf(ChangeRule rule) {
        return accounts.computeIfAbsent(rule.name(), unused -> new TypeAccount());
    }
}
