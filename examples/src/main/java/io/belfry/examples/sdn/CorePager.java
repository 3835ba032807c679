package io.belfry.examples.sdn;

import io.belfry.api.NotificationListener;
import io.belfry.api.Whiteboard;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Wakes an operator, from one node only, and only for a core switch. Other events are never sent to it. */
@Component(
        property = {
            Whiteboard.GROUP + "=core-pager",
            Whiteboard.POLICY + "=singleton",
            Whiteboard.FILTER + "={\"payload\":{\"switchId\":\"core-\"}}"
        })
public final class CorePager implements NotificationListener<LinkDown> {
    private final Journal journal;

    /** Made by Declarative Services. */
    @Activate
    public CorePager(@Reference Journal journal) {
        this.journal = journal;
    }

    @Override
    public void onNotification(LinkDown link) {
        journal.add(Journal.Role.PAGER, link);
    }
}
