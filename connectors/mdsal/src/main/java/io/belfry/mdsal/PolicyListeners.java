package io.belfry.mdsal;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.mdsal.dom.api.DOMNotificationListener;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.yangtools.concepts.Registration;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/**
 * MD-SAL's notification service, for listeners that are to hear only what a rule's policy gives this member. MD-SAL itself
 * hands a notification to every listener where it is published. Types without such a rule pass as ever. Safe for any thread.
 */
final class PolicyListeners implements DOMNotificationService {
    private final DOMNotificationService mdsal;
    private final Predicate<Absolute> withheld;
    private final Map<Absolute, List<Gate>> gates = new ConcurrentHashMap<>();

    /** {@code withheld} says whether a type's notifications go through Belfry before these listeners may have them. */
    PolicyListeners(DOMNotificationService mdsal, Predicate<Absolute> withheld) {
        this.mdsal = mdsal;
        this.withheld = withheld;
    }

    @Override
    public Registration registerNotificationListener(DOMNotificationListener listener, Collection<Absolute> types) {
        Gate gate = new Gate(listener);
        List<Absolute> distinct = types.stream().distinct().toList();
        distinct.forEach(type -> add(type, gate));
        Registration inMdsal = mdsal.registerNotificationListener(gate, distinct);
        return () -> {
            inMdsal.close();
            distinct.forEach(type -> remove(type, gate));
        };
    }

    @Override
    public Registration registerNotificationListeners(Map<Absolute, DOMNotificationListener> listeners) {
        List<Registration> all = listeners.entrySet().stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue, Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
                .entrySet()
                .stream()
                .map(each -> registerNotificationListener(each.getKey(), each.getValue()))
                .toList();
        return () -> all.forEach(Registration::close);
    }

    int count(Absolute type) {
        return gates.getOrDefault(type, List.of()).size();
    }

    /** Calls these listeners alone, on this thread, when MD-SAL's others have had the notification already. */
    void deliver(Republished notification) {
        gates.getOrDefault(notification.type(), List.of()).forEach(gate -> gate.onNotification(notification));
    }

    private synchronized void add(Absolute type, Gate gate) {
        gates.computeIfAbsent(type, unused -> new CopyOnWriteArrayList<>()).add(gate);
    }

    private synchronized void remove(Absolute type, Gate gate) {
        gates.computeIfPresent(type, (unused, all) -> all.remove(gate) && all.isEmpty() ? null : all);
    }

    private final class Gate implements DOMNotificationListener {
        private final DOMNotificationListener listener;

        Gate(DOMNotificationListener listener) {
            this.listener = listener;
        }

        @Override
        public synchronized void onNotification(DOMNotification notification) {
            if (notification instanceof Republished || !withheld.test(notification.getType())) {
                listener.onNotification(notification);
            }
        }
    }
}
