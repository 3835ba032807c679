package io.belfry.impl.admin;

import io.belfry.api.admin.OwnersView;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.handover.HandoverCoordinator;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Ownership;
import io.belfry.impl.routing.Policy;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Who owns one group's keys, for an operator. */
record OwnersRow(
        String group,
        String type,
        String policy,
        List<String> owners,
        Map<String, Integer> claims,
        int held,
        Optional<String> waitingFor,
        Duration waited)
        implements OwnersView {
    static OwnersView of(OwnerQueue queue, GlobalSubscriptionRegistry registry, HandoverCoordinator handovers) {
        Ownership now = queue.current();
        Map<String, Integer> claims = new LinkedHashMap<>();
        if (now.policy().kind() == Policy.Kind.OWNER) {
            now.instances()
                    .forEach(each -> claims.put(
                            each.id(),
                            registry.countClaims(each.member(), each.entry().number())));
        }
        Stream<GroupInstance> owners = switch (now.policy().kind()) {
            case OWNER -> now.instances().stream().filter(each -> claims.getOrDefault(each.id(), 0) > 0);
            case EXCLUSIVE -> Stream.ofNullable(now.claimerOf(Policy.LEASE_KEY));
            case SINGLETON -> now.instances().stream().limit(1);
            default -> now.instances().stream();
        };
        Optional<Map.Entry<String, Duration>> wait = handovers.waitOf(queue.key());
        return new OwnersRow(
                queue.key().name(),
                queue.key().type(),
                now.policy().word(),
                owners.map(GroupInstance::id).toList(),
                Collections.unmodifiableMap(claims),
                queue.heldCount(),
                wait.map(Map.Entry::getKey)
                        .or(() -> queue.isSettled() ? Optional.empty() : Optional.of("its handover to begin")),
                wait.map(Map.Entry::getValue).orElse(Duration.ZERO));
    }
}
