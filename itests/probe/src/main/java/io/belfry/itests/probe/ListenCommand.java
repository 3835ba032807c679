package io.belfry.itests.probe;

import io.belfry.api.InstanceLocator;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Subscribes, and prints the id once the cluster knows it. */
@Service
@Command(scope = "probe", name = "listen", description = "Appends the number of each event to a file.")
public final class ListenCommand implements Action {
    @Reference
    private Probe probe;

    @Option(name = "--blocked", description = "Never return from the first event")
    private boolean blocked;

    @Option(name = "--keys", description = "A pattern that the key must match")
    private @Nullable String keys;

    @Argument(index = 0, required = true)
    private String group = "";

    @Argument(index = 1, required = true, description = "A policy's word, or even-odd")
    private String policy = "";

    @Argument(index = 2, required = true)
    private String file = "";

    @Override
    public @Nullable Object execute() throws IOException, InterruptedException, ExecutionException {
        Selector selector = policy.equals("even-odd") ? ListenCommand::evenOdd : Selectors.parse(policy);
        NotificationFilter filter = keys == null
                ? NotificationFilter.any()
                : NotificationFilter.builder().payload("key", keys).build();
        ListenerRegistration registration = probe.listen(group, selector, filter, blocked, file);
        registration.spread().toCompletableFuture().get();
        System.out.println(registration.id());
        return null;
    }

    /** Even numbers to the oldest instance and odd ones to the youngest. The cast needs this bundle's own class. */
    private static List<InstanceLocator> evenOdd(Notification event, List<InstanceLocator> instances) {
        return List.of(instances.get(((Numbered) event).number() % 2 == 0 ? 0 : instances.size() - 1));
    }
}
