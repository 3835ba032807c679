package io.belfry.examples.sdn;

import io.belfry.api.NotificationService;
import io.belfry.api.Registration;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Keeps the active alarms in the tree, at {@code /alarms/DEVICE/FAULT}. Most alarms only repeat what is known, so each
 * instance remembers the faults of its own devices, and commits only a change. That is right because a device has one
 * owner at a time, and its owner forgets it when it moves.
 */
@Component(
        service = {},
        immediate = true)
public final class AlarmManager {
    private static final LogicalDatastoreType STORE = LogicalDatastoreType.OPERATIONAL;
    private static final DataPath ALARMS = DataPath.of("alarms");

    private final DataBroker data;
    private final Registration registration;

    /** The active faults by device. Alarms and handovers come on one thread at a time, so it needs no lock. */
    private final Map<String, Set<Object>> faults = new HashMap<>();

    /** Subscribes. The listener can be called at once, so this comes last. */
    @Activate
    public AlarmManager(@Reference NotificationService broker, @Reference DataBroker data) {
        this.data = data;
        registration = broker.subscribe(Alarm.class)
                .group("alarm-manager")
                .selector(Selectors.byKey("/device"))
                .onHandover(handover -> faults.keySet().removeIf(handover::loses))
                .to(this::record);
    }

    @Deactivate
    void close() {
        registration.close();
    }

    /** Returning confirms the alarm, so it waits for the commit. If that fails, the device is read anew at the next try. */
    private void record(Alarm alarm) {
        Set<Object> active = Objects.requireNonNullElseGet(faults.remove(alarm.device()), () -> load(alarm.device()));
        DataPath path = ALARMS.child(alarm.device()).child(alarm.fault());
        if (alarm.active() && active.add(alarm.fault())) {
            await(data.newTransaction().put(STORE, path, true).commit());
        } else if (!alarm.active() && active.remove(alarm.fault())) {
            await(data.newTransaction().delete(STORE, path).commit());
        }
        faults.put(alarm.device(), active);
    }

    private Set<Object> load(String device) {
        Set<Object> active = new HashSet<>();
        await(data.snapshot())
                .read(STORE, ALARMS.child(device))
                .ifPresent(stored -> active.addAll(((Map<?, ?>) stored).keySet()));
        return active;
    }

    private static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }
}
