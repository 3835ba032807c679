package io.belfry.shell.commands;

import io.belfry.api.admin.OwnersView;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Lists the claimed keys. */
@Service
@Command(
        scope = "belfry",
        name = "claims",
        description = "Lists the keys that reachable instances claim, anywhere in the cluster.",
        detailedDescription = """
                Examples:
                  belfry:claims
                  belfry:claims --json ports""")
public final class ClaimsCommand extends ReportCommand {
    private record Claim(OwnersView group, String subscription, String key) {}

    @Argument(name = "GROUP", description = "Only those of this group")
    @Completion(WordCompleter.Groups.class)
    @Nullable
    String group;

    @Override
    void run() {
        List<OwnersView> groups = view.owners().stream()
                .filter(each -> group == null || each.group().equals(group))
                .toList();
        if (group != null && groups.isEmpty()) {
            throw new IllegalArgumentException("No group " + group + " has owners. belfry:owners lists those that do.");
        }
        List<Claim> claims = groups.stream()
                .flatMap(each -> each.claims().keySet().stream()
                        .flatMap(id -> view.claims(id).stream().map(key -> new Claim(each, id, key))))
                .toList();
        var table = table(claims)
                .text("Group", claim -> claim.group().group())
                .text("Type", claim -> claim.group().type())
                .text("Subscription", Claim::subscription)
                .text("Key", Claim::key);
        print(
                table,
                claim -> new TreeMap<>(Map.of(
                        "group",
                        claim.group().group(),
                        "type",
                        claim.group().type(),
                        "subscription",
                        claim.subscription(),
                        "key",
                        claim.key())));
    }
}
