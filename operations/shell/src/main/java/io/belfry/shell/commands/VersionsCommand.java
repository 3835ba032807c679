package io.belfry.shell.commands;

import io.belfry.api.admin.MemberReport;
import io.belfry.api.admin.MemberView;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows each member's release, to follow an upgrade. The name is plural so as not to clash with Karaf's {@code version}. */
@Service
@Command(
        scope = "belfry",
        name = "versions",
        description = "Shows the release of Belfry that each member runs.",
        detailedDescription = """
                Examples:
                  belfry:versions
                  belfry:versions --json""")
public final class VersionsCommand extends ReportCommand {
    @Override
    void run() throws InterruptedException {
        Map<String, MemberReport> reports = answerOf(view.reports());
        var table = table(view.members())
                .text("Member", MemberView::name)
                .text("Version", member -> shown(reports.get(member.name())));
        print(table, member -> toJson(member, reports.get(member.name())));
    }

    private static String shown(@Nullable MemberReport report) {
        return report == null ? "no answer" : report.version().orElse("earlier");
    }

    private static Map<String, @Nullable Object> toJson(MemberView member, @Nullable MemberReport report) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", member.name());
        row.put("local", member.isLocal());
        row.put("answered", report != null);
        row.put("version", report == null ? null : report.version().orElse(null));
        return row;
    }
}
