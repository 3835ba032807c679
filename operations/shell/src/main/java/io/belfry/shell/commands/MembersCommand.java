package io.belfry.shell.commands;

import io.belfry.api.admin.MemberView;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows the cluster as this member sees it. */
@Service
@Command(
        scope = "belfry",
        name = "members",
        description = "Lists the cluster's members, and this member's provider and problems.",
        detailedDescription = """
                Examples:
                  belfry:members
                  belfry:members --json""")
public final class MembersCommand extends ReportCommand {
    @Override
    void run() {
        var table = table(view.members())
                .text("Member", MemberView::name)
                .text(
                        "State",
                        each -> each.isLocal() ? "this member" : each.isReachable() ? "reachable" : "unreachable")
                .text("Address", MemberView::address)
                .text("Incarnation", MemberView::incarnation)
                .figure("Subscriptions", MemberView::subscriptions);
        print(table, this::toJson);
        if (!noFormat) {
            remark("Provider: " + view.provider().orElse("none, so this is a one-node broker"));
        }
        view.problems().forEach(problem -> remark("Problem: " + problem));
    }

    private Map<String, @Nullable Object> toJson(MemberView member) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", member.name());
        row.put("reachable", member.isReachable());
        row.put("local", member.isLocal());
        row.put("address", member.address().orElse(null));
        row.put("incarnation", member.incarnation().orElse(null));
        row.put("subscriptions", member.subscriptions());
        if (member.isLocal()) {
            row.put("provider", view.provider().orElse(null));
            row.put("problems", view.problems());
        }
        return row;
    }
}
