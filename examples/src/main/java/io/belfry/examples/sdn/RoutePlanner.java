package io.belfry.examples.sdn;

import io.belfry.api.Whiteboard;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.DataWhiteboard;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.osgi.service.component.annotations.Component;

/**
 * Keeps the network's switches in view, as a path computation would. By default only the instance on the shard's leader
 * is called, and one that takes over first hears what it has missed.
 */
@Component(
        service = {DataChangeListener.class, RoutePlanner.class},
        property = {
            Whiteboard.GROUP + "=route-planner",
            DataWhiteboard.STORE + "=operational",
            DataWhiteboard.PATH + "=/topology/*",
            DataWhiteboard.SCOPE + "=base"
        })
public final class RoutePlanner implements DataChangeListener {
    private final Set<String> switches = new TreeSet<>();

    @Override
    public synchronized void onDataChanged(DataChangeEvent event) {
        event.created().keySet().forEach(path -> switches.add(path.name()));
        event.removed().forEach(path -> switches.remove(path.name()));
    }

    /** The switches that it has heard of, by name. */
    public synchronized List<String> switches() {
        return List.copyOf(switches);
    }
}
