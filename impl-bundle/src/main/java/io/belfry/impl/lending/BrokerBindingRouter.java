package io.belfry.impl.lending;

import io.belfry.api.Registration;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.MemberView;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.subscribing.BrokerClient;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Makes topics' bindings out of ordinary subscriptions. */
public record BrokerBindingRouter(
        GlobalSubscriptionRegistry registry, RoutingUpdater routes, BrokerClient client, BrokerView view)
        implements BindingRouter {
    @Override
    public Tap tap() {
        return client.tap();
    }

    @Override
    public void report(Bindings bindings) {
        registry.report(bindings);
    }

    @Override
    public Registration holdEvents() {
        AtomicBoolean holding = new AtomicBoolean(true);
        registry.awaitBindings(1);
        return () -> registry.awaitBindings(holding.getAndSet(false) ? -1 : 0);
    }

    @Override
    public void checkType(String type) {
        client.subscribe(type);
    }

    @Override
    public Map<String, Boolean> presence(String group, String type) {
        Set<String> holders = routes.table()
                .instancesOf(new GroupKey(group, type, false, false))
                .map(GroupInstance::member)
                .collect(Collectors.toSet());
        return view.members().stream()
                .filter(MemberView::isReachable)
                .collect(Collectors.toMap(MemberView::name, member -> holders.contains(member.name())));
    }
}
