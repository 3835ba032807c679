package io.belfry.itests.probe;

import io.belfry.api.Priority;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Publishes in a tight loop. */
@Service
@Command(scope = "probe", name = "publish", description = "Publishes numbered events.")
public final class PublishCommand implements Action {
    @Reference
    private Probe probe;

    @Option(name = "--at-least-once", description = "Fail unless every receipt is confirmed")
    private boolean atLeastOnce;

    @Option(name = "--on-stop", description = "Publish not now, but as this bundle stops")
    private boolean onStop;

    @Option(name = "--priority")
    private @Nullable String priority;

    @Argument(index = 0, required = true)
    private int from;

    @Argument(index = 1, required = true)
    private int count;

    @Override
    public @Nullable Object execute() throws InterruptedException {
        if (atLeastOnce) {
            probe.publishAtLeastOnce(from, count);
        } else if (priority != null) {
            probe.publish(from, count, Priority.valueOf(priority));
        } else if (onStop) {
            probe.publishOnStop(from, count);
        } else {
            probe.publish(from, count);
        }
        return null;
    }
}
