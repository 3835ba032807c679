package io.belfry.examples.sdn;

import io.belfry.api.NotificationService;
import io.belfry.api.Registration;
import io.belfry.api.Selectors;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Shares the repairs among the nodes by switch, so that two nodes never work on one switch. */
@Component(service = PathRepair.class, immediate = true)
public final class PathRepair {
    private final Journal journal;
    private final Registration registration;
    private boolean paused;

    /** Subscribes. The listener can be called at once, so this comes last. */
    @Activate
    public PathRepair(@Reference NotificationService broker, @Reference Journal journal) {
        this.journal = journal;
        registration = broker.subscribe(LinkDown.class)
                .group("path-repair")
                .selector(Selectors.byKey("/switchId"))
                .to(this::repair);
    }

    @Deactivate
    void close() {
        setPaused(false);
        registration.close();
    }

    /** Holds repairs back, as in a maintenance window. They wait in Belfry's queue, and delay no other listener. */
    public synchronized void setPaused(boolean paused) {
        this.paused = paused;
        notifyAll();
    }

    private synchronized void repair(LinkDown link) {
        try {
            while (paused) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            // Returning would confirm the event.
            throw new IllegalStateException("The repair of " + link + " was interrupted.", e);
        }
        journal.add(Journal.Role.REPAIR, link);
    }
}
