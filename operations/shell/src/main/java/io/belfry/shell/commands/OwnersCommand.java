package io.belfry.shell.commands;

import io.belfry.api.admin.OwnersView;
import io.belfry.model.internal.AdminJson;
import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Shows who owns each group's keys, as this member sees it. */
@Service
@Command(
        scope = "belfry",
        name = "owners",
        description = "Shows the groups whose keys have owners: their claims, and the handovers under way.",
        detailedDescription = """
                Held is the number of this member's events that wait for a handover, a claim or a lease.

                Examples:
                  belfry:owners
                  belfry:owners --json""")
public final class OwnersCommand extends ReportCommand {
    @Override
    void run() {
        var table = table(view.owners())
                .text("Group", OwnersView::group)
                .text("Type", OwnersView::type)
                .text("Policy", OwnersView::policy)
                .text("Owners", OwnersCommand::owners)
                .figure("Held", OwnersView::held)
                .text(
                        "Waiting for",
                        group -> group.waitingFor()
                                .map(what -> what + " (" + group.waited().toSeconds() + " s)"));
        print(table, AdminJson::owners);
    }

    private static List<String> owners(OwnersView group) {
        return group.owners().stream()
                .map(id -> group.claims().containsKey(id)
                        ? id + "=" + group.claims().get(id)
                        : id)
                .toList();
    }
}
