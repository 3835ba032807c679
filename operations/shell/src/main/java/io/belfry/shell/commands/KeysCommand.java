package io.belfry.shell.commands;

import io.belfry.api.keys.KeyAdmin;
import io.belfry.api.keys.KeysView;
import io.belfry.model.internal.Text;
import io.belfry.shell.output.TextTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows whether this member is secured. */
@Service
@Command(
        scope = "belfry",
        name = "keys",
        description = "Shows whether this member runs with keys, and when its certificate ends.",
        detailedDescription = """
                Examples:
                  belfry:keys
                  belfry:keys --json""")
public final class KeysCommand extends ReportCommand {
    @Reference
    KeyAdmin keys;

    @Override
    void run() {
        Optional<KeysView> held = keys.inUse();
        Optional<String> ends = held.map(each -> each.ends().toString());
        List<String> trusted = held.map(KeysView::trusted).orElse(List.of());
        if (json) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            row.put("member", view.memberName());
            row.put("secured", held.isPresent());
            row.put("ends", ends.orElse(null));
            row.put("signer", held.map(KeysView::signer).orElse(null));
            row.put("trusted", trusted);
            row.put("file", held.map(each -> each.file().toString()).orElse(null));
            row.put("problems", view.problems());
            System.out.println(Text.json(row));
            return;
        }
        TextTable table = table().text("Member", "Secured", "Certificate ends", "Signer", "Trusts");
        table.row(List.of(
                view.memberName(),
                held.isPresent() ? "yes" : "no",
                ends.orElse("-"),
                held.map(KeysView::signer).orElse("-"),
                trusted.isEmpty() ? "-" : String.join(" ", trusted)));
        table.print(System.out);
        view.problems().forEach(problem -> remark("Problem: " + problem));
    }
}
