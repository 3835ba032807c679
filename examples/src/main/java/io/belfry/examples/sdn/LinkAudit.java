package io.belfry.examples.sdn;

import io.belfry.api.NotificationListener;
import io.belfry.api.Whiteboard;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps every node's record complete. As a whiteboard listener it never sees the broker. */
@Component(property = {Whiteboard.GROUP + "=link-audit", Whiteboard.POLICY + "=all"})
public final class LinkAudit implements NotificationListener<LinkDown> {
    private final Journal journal;

    /** Made by Declarative Services. */
    @Activate
    public LinkAudit(@Reference Journal journal) {
        this.journal = journal;
    }

    @Override
    public void onNotification(LinkDown link) {
        journal.add(Journal.Role.AUDIT, link);
    }
}
