package io.belfry.examples.sdn.console;

import io.belfry.examples.sdn.RoutePlanner;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows what this node's planner knows. */
@Service
@Command(
        scope = "sdn",
        name = "switches",
        description = "Lists the switches that the route planner on this node has heard of.")
public final class SwitchesCommand implements Action {
    @Reference
    private RoutePlanner planner;

    @Override
    public @Nullable Object execute() {
        planner.switches().forEach(System.out::println);
        return null;
    }
}
