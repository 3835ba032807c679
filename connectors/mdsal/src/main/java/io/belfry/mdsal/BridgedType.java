package io.belfry.mdsal;

import io.belfry.api.Registration;
import io.belfry.mdsal.BridgeReport.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/** Bridges one type: listens on each side, MD-SAL or Belfry, while the other side has a listener. Guarded by the bridge's lock. */
final class BridgedType {
    private final TypeName type;
    private final BridgeSides sides;
    private final Runnable onChange;
    private final TypeAccount typeAccount = new TypeAccount();
    private final TypeSender sender = new TypeSender();
    private final Map<Absolute, Outbound> outbound = new ConcurrentHashMap<>();
    private BridgeRule rule;
    private @Nullable Models models;
    private List<YangCodec> revisions = List.of();
    private @Nullable Interest interest;
    private @Nullable Inbound inbound;

    BridgedType(TypeName type, BridgeRule rule, BridgeSides sides, Runnable onChange) {
        this.type = type;
        this.rule = rule;
        this.sides = sides;
        this.onChange = onChange;
    }

    /** Brings both directions into line with the rule, the models, and who listens now. */
    void follow(BridgeRule rule, Models models, int maxBacklogBytes) {
        this.rule = rule;
        if (!models.equals(this.models)) {
            revisions = models.revisionsOf(type).stream()
                    .map(name -> new YangCodec(type, name, models.context()))
                    .toList();
            this.models = models;
        }
        followOut(rule.goesOut() ? revisions : List.of());
        // Without the model it still subscribes, to count what it cannot read, unless that would take events from other
        // members.
        boolean wanted =
                revisions.isEmpty() ? !rule.shares() : revisions.stream().anyMatch(this::isHeard);
        if (inbound != null && !(rule.comesIn() && wanted)) {
            closeInbound();
        }
        if (inbound != null) {
            inbound.follow(rule, revisions, maxBacklogBytes);
        } else if (rule.comesIn() && wanted) {
            inbound = new Inbound(type, sides, typeAccount, sender, rule, this::isHeard, revisions, maxBacklogBytes);
        }
    }

    /** Stops listening on both sides, and keeps the counters. What has been taken from MD-SAL still goes out. */
    void close() {
        followOut(List.of());
        closeInbound();
        revisions = List.of();
        models = null;
    }

    /** Closes for good, and returns how many notifications were taken from MD-SAL and will not go out. */
    int stop() {
        close();
        return sender.stop();
    }

    boolean hasCounted() {
        return !typeAccount.isEmpty();
    }

    /** For any thread. */
    boolean withholds(Absolute path) {
        Outbound open = outbound.get(path);
        return open != null && open.withholds();
    }

    /** Says so if a listener on this member defeats the rule's policy. */
    Optional<String> problem() {
        return outbound.values().stream().anyMatch(Outbound::isBypassed)
                ? Optional.of("Rule " + rule.name() + " does not keep "
                        + BridgeReport.inert(rule.policy().toString()) + " for " + type
                        + ": a listener on this member hears what is published here straight from MD-SAL."
                        + " Give it the notification service with type=belfry, or use the policy one or all.")
                : Optional.empty();
    }

    BridgeReport.Row row() {
        return new BridgeReport.Row(
                type.toString(),
                rule.name(),
                state(rule.goesOut(), outbound.isEmpty() ? State.IDLE : State.ACTIVE),
                state(
                        rule.comesIn(),
                        inbound == null ? State.IDLE : inbound.hasSpread() ? State.ACTIVE : State.JOINING),
                rule.policy().toString(),
                rule.priority(),
                rule.guarantee(),
                sender.waiting(),
                typeAccount.counts(),
                typeAccount.lastError());
    }

    private State state(boolean on, State withModel) {
        return !on ? State.OFF : revisions.isEmpty() ? State.NO_MODEL : withModel;
    }

    private void followOut(List<YangCodec> offered) {
        if (offered.isEmpty() && interest != null) {
            interest.registration().close();
            interest = null;
        } else if (!offered.isEmpty() && interest == null) {
            var subscribed = new AtomicBoolean();
            interest = new Interest(subscribed, sides.broker().registerInterestListener(type.toString(), now -> {
                subscribed.set(now);
                onChange.run();
            }));
        }
        List<YangCodec> wanted = interest != null && interest.subscribed().get() ? offered : List.of();
        for (var open : Map.copyOf(outbound).entrySet()) {
            if (wanted.stream().noneMatch(codec -> codec.path().equals(open.getKey()))) {
                outbound.remove(open.getKey());
                open.getValue().close();
            }
        }
        for (YangCodec codec : wanted) {
            Outbound open = outbound.get(codec.path());
            if (open == null) {
                outbound.put(codec.path(), new Outbound(type, sides, typeAccount, sender, rule, codec));
            } else {
                open.follow(rule, codec);
            }
        }
    }

    private void closeInbound() {
        if (inbound != null) {
            inbound.close();
            inbound = null;
        }
    }

    /** Whether MD-SAL has a listener besides the bridge. For any thread; while the bridge's own comes or goes, it may say yes. */
    private boolean isHeard(YangCodec codec) {
        Absolute path = codec.path();
        return sides.audience()
                .map(audience -> {
                    Outbound own = outbound.get(path);
                    int all = audience.listeners(path);
                    return all > (own != null && own.equals(outbound.get(path)) ? 1 : 0);
                })
                .orElse(true);
    }

    private record Interest(AtomicBoolean subscribed, Registration registration) {}
}
