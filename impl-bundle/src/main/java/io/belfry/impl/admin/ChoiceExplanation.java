package io.belfry.impl.admin;

import static java.util.Objects.requireNonNull;

import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Verdict;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupQueue;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingTable;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A dry run of one group's choice, put into words for each of its instances. */
final class ChoiceExplanation implements Choice {
    private record Row(SubscriptionView subscription, Verdict.Cause cause, String detail) implements Verdict {}

    private final Group group;
    private final BrokerEvent event;
    private final Set<GroupInstance> chosen = new LinkedHashSet<>();
    private @Nullable GroupInstance relay;
    private @Nullable String failure;
    private boolean held;

    private ChoiceExplanation(Group group, BrokerEvent event) {
        this.group = group;
        this.event = event;
    }

    static List<Verdict> of(RoutingTable table, BrokerEvent event) {
        Set<Group> matching = Set.copyOf(table.route(event.kind()).groups());
        List<Verdict> verdicts = new ArrayList<>();
        for (Group group : table.groups()) {
            if (group.key().data()) {
                continue;
            }
            ChoiceExplanation explanation = new ChoiceExplanation(group, event);
            boolean matches = matching.contains(group);
            if (matches) {
                group.choose(event, explanation);
            }
            group.instances().forEach(instance -> verdicts.add(explanation.verdict(instance, matches)));
        }
        return List.copyOf(verdicts);
    }

    @Override
    public void take(Group of, GroupInstance instance, boolean toRelay) {
        if (toRelay) {
            relay = instance;
        } else {
            chosen.add(instance);
        }
    }

    @Override
    public void hold(Group of, GroupInstance likely, GroupQueue queue) {
        chosen.add(likely);
        held = true;
    }

    @Override
    public void unclaimed(Group of, GroupInstance any, OwnerQueue queue) {
        String key = group.policy().claimKey(event);
        if (group.policy().kind() == Policy.Kind.EXCLUSIVE) {
            failure = "no reachable instance holds the group's lease";
        } else {
            failure = key == null
                    ? "the event has no key for " + group.policy().word()
                    : "no reachable instance has claimed the key " + Json.write(key);
        }
    }

    @Override
    public void miss(Group of, GroupInstance instance, boolean toRelay) {
        // Every unreachable instance is explained alike.
    }

    @Override
    public void fail(Group of, GroupInstance instance, String cause, @Nullable Throwable thrown) {
        failure = cause;
    }

    @Override
    public boolean takesTurn() {
        return false;
    }

    private Verdict verdict(GroupInstance instance, boolean typeMatches) {
        SubscriptionView view = SubscriptionRow.of(group, instance, null);
        if (!typeMatches) {
            return new Row(view, Verdict.Cause.TYPE, "it subscribes to " + view.type() + ", not " + event.eventType());
        }
        if (chosen.contains(instance)) {
            return new Row(
                    view,
                    Verdict.Cause.CHOSEN,
                    "chosen by " + group.policy().word() + reason("it")
                            + (held ? ", once the handover under way has ended" : ""));
        }
        if (group.policy().kind() == Policy.Kind.LOCAL && !instance.isLocal()) {
            return new Row(view, Verdict.Cause.POLICY, "local gives it only what is published on " + view.member());
        }
        Optional<String> mismatch = instance.mismatch(event);
        if (mismatch.isPresent()) {
            return new Row(view, Verdict.Cause.FILTER, mismatch.get());
        }
        if (!instance.isReachable()) {
            return new Row(view, Verdict.Cause.UNREACHABLE, view.member() + " cannot be reached");
        }
        if (relay != null) {
            return new Row(view, Verdict.Cause.FORWARDED, "the custom selector on " + relay.member() + " decides");
        }
        String others = chosen.stream().map(GroupInstance::id).collect(Collectors.joining(", "));
        String detail =
                group.policy().word() + " chooses " + (chosen.isEmpty() ? "nobody" : others + reason("that instance"));
        return new Row(view, Verdict.Cause.POLICY, failure == null ? detail : failure);
    }

    /** Why the chosen instance owns the event, under a policy with owners. */
    private String reason(String owner) {
        Policy policy = group.policy();
        return switch (policy.kind()) {
            case BY_KEY -> ": the key " + Json.write(keyOf(requireNonNull(policy.key()))) + " hashes to " + owner;
            case OWNER -> ": " + owner + " has claimed the key " + Json.write(policy.claimKey(event));
            case SINGLETON -> ": " + owner + " is the oldest";
            case EXCLUSIVE -> ": " + owner + " holds the lease";
            default -> "";
        };
    }

    private @Nullable Object keyOf(EventKey key) {
        String text = key.text(event);
        return text == null ? key.value(event) : text;
    }
}
