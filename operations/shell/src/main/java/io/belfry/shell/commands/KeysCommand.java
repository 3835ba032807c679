package io.belfry.shell.commands;

import io.belfry.api.keys.KeyAdmin;
import io.belfry.api.keys.KeysView;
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
        Optional<KeysView> inUse = keys.inUse();
        var table = table(List.of(inUse))
                .text("Member", held -> view.memberName())
                .text("Secured", held -> held.isPresent() ? "yes" : "no")
                .text("Certificate ends", held -> held.map(KeysView::ends))
                .text("Signer", held -> held.map(KeysView::signer))
                .text("Trusts", held -> held.map(KeysView::trusted));
        printWhole(table, () -> toJson(inUse));
        view.problems().forEach(problem -> remark("Problem: " + problem));
    }

    private Map<String, @Nullable Object> toJson(Optional<KeysView> held) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("member", view.memberName());
        row.put("secured", held.isPresent());
        row.put("ends", held.map(each -> each.ends().toString()).orElse(null));
        row.put("signer", held.map(KeysView::signer).orElse(null));
        row.put("trusted", held.map(KeysView::trusted).orElse(List.of()));
        row.put("file", held.map(each -> each.file().toString()).orElse(null));
        row.put("problems", view.problems());
        return row;
    }
}
