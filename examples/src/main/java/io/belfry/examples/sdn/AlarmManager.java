package io.belfry.examples.sdn;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static java.util.concurrent.CompletableFuture.completedStage;

import io.belfry.api.NotificationService;
import io.belfry.api.Registration;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataPath;
import io.belfry.api.queue.TopicService;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Keeps each device's active faults in the tree at {@code /alarms/DEVICE}, and opens a ticket for each new one. Most alarms only
 * repeat what is known, so each instance remembers its own devices. That is right because a device has one owner at a time,
 * which forgets it when it moves.
 */
@Component(
        service = {},
        immediate = true)
public final class AlarmManager {
    static final DataPath ALARMS = DataPath.of("alarms");
    static final DataPath TICKETS = DataPath.of("tickets");
    static final String TOPIC = "tickets";

    record Active(Set<String> faults) {
        static final Active NONE = new Active(Set.of());

        /** A device with no fault left has no node. */
        Optional<Active> with(Alarm alarm) {
            Set<String> next = new TreeSet<>(faults);
            if (alarm.active()) {
                next.add(alarm.fault());
            } else {
                next.remove(alarm.fault());
            }
            return next.isEmpty() ? Optional.empty() : Optional.of(new Active(next));
        }
    }

    record Ticket(String device, String fault) {}

    private final DataBroker data;
    private final TopicService topics;
    private final Map<String, Active> known = new ConcurrentHashMap<>();
    private final List<Registration> registrations;

    /** None of these calls needs a leader, or waits for one. */
    @Activate
    public AlarmManager(
            @Reference NotificationService broker, @Reference DataBroker data, @Reference TopicService topics) {
        this.data = data;
        this.topics = topics;
        var unused = topics.declare(TOPIC, Map.of());
        registrations = List.of(
                topics.consume(TOPIC, Ticket.class).concurrency(8).toAsync(this::open),
                broker.subscribe(Alarm.class)
                        .group("alarm-manager")
                        .selector(Selectors.byKey("/device"))
                        .onHandover(handover -> known.keySet().removeIf(handover::loses))
                        .toAsync(this::record));
    }

    @Deactivate
    void close() {
        registrations.forEach(Registration::close);
    }

    /** The stage confirms the alarm. If it fails, the device is not remembered, and so is read anew at the next attempt. */
    private CompletionStage<?> record(Alarm alarm) {
        DataPath path = ALARMS.child(alarm.device());
        Active remembered = known.remove(alarm.device());
        CompletionStage<Optional<Active>> before = remembered == null
                ? data.read(OPERATIONAL, path, Active.class)
                : completedStage(Optional.of(remembered));
        return before.thenCompose(now -> now.orElse(Active.NONE).faults().contains(alarm.fault()) == alarm.active()
                        ? completedStage(now)
                        : change(alarm, path))
                .thenAccept(now -> known.put(alarm.device(), now.orElse(Active.NONE)));
    }

    /** The ticket goes first, so that a crash between the two steps repeats it and never loses it. */
    private CompletionStage<Optional<Active>> change(Alarm alarm, DataPath path) {
        CompletionStage<?> ticket =
                alarm.active() ? topics.push(TOPIC, new Ticket(alarm.device(), alarm.fault())) : completedStage(alarm);
        return ticket.thenCompose(pushed -> data.update(
                OPERATIONAL, path, Active.class, now -> now.orElse(Active.NONE).with(alarm)));
    }

    /** The tree stands in for a ticket system. A ticket that comes twice makes the same node. */
    private CompletionStage<?> open(Ticket ticket) {
        return data.newTransaction()
                .put(OPERATIONAL, TICKETS.child(ticket.device()).child(ticket.fault()), ticket)
                .commit();
    }
}
