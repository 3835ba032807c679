package io.belfry.examples.sdn.console;

import io.belfry.examples.sdn.Journal;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows who got what. */
@Service
@Command(
        scope = "sdn",
        name = "journal",
        description = "Lists the switches and ports that a listener on this node handled.")
public final class JournalCommand implements Action {
    @Reference
    private Journal journal;

    @Argument(name = "listener", description = "repair, audit or pager")
    private String role = "repair";

    @Override
    public @Nullable Object execute() {
        journal.of(Words.parse(Journal.Role.class, role))
                .forEach(link -> System.out.println(link.switchId() + " " + link.port()));
        return null;
    }
}
