package io.belfry.shell.commands;

import io.belfry.api.admin.MemberReport;
import io.belfry.api.admin.MemberView;
import io.belfry.model.internal.Text;
import io.belfry.shell.output.TextTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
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
    void run() throws InterruptedException, ExecutionException {
        Map<String, MemberReport> reports = view.reports().toCompletableFuture().get();
        TextTable table = table().text("Member", "Version");
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (MemberView member : view.members()) {
            Optional<MemberReport> report = Optional.ofNullable(reports.get(member.name()));
            Optional<String> version = report.flatMap(MemberReport::version);
            table.row(List.of(member.name(), version.orElse(report.isPresent() ? "earlier" : "no answer")));
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            row.put("name", member.name());
            row.put("local", member.isLocal());
            row.put("answered", report.isPresent());
            row.put("version", version.orElse(null));
            rows.add(row);
        }
        if (json) {
            System.out.println(Text.json(rows));
        } else {
            table.print(System.out);
        }
    }
}
