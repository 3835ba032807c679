package io.belfry.monitor.console;

import io.belfry.api.admin.HealthService;
import io.belfry.api.admin.Trouble;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.Text;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.CommandException;
import org.jspecify.annotations.Nullable;

/** A check for scripts and people: it fails while anything is wrong. */
@Service
@Command(
        scope = "belfry",
        name = "health",
        description = "Fails, naming the cause, while a member is unreachable or a part is in trouble.",
        detailedDescription = """
                It looks at the members, every listener in the cluster, this member's replica, and the topics with \
                their pushers. That takes up to two seconds.

                Examples:
                  belfry:health
                  belfry:health --json""")
public final class HealthCommand implements Action {
    private static final int NAMED_IN_FAILURE = 5;

    @Reference
    HealthService health;

    @Option(name = "--json", description = "Print JSON, on one line")
    boolean json;

    @Override
    public @Nullable Object execute() throws InterruptedException, ExecutionException, CommandException {
        List<Trouble> troubles = health.troubles().toCompletableFuture().get();
        if (json) {
            System.out.println(Text.json(AdminJson.health(troubles)));
        } else if (troubles.isEmpty()) {
            System.out.println("Healthy.");
        } else {
            troubles.forEach(each -> System.out.println(Text.inert((each.cause() + " " + each.advice()).strip())));
        }
        if (!troubles.isEmpty()) {
            // Karaf prints this kind of exception as it is, and keeps it out of the error log.
            String line = Text.inert(summaryOf(troubles));
            throw new CommandException("Error executing command: " + line, line);
        }
        return null;
    }

    private static String summaryOf(List<Trouble> troubles) {
        int more = troubles.size() - NAMED_IN_FAILURE;
        return troubles.stream()
                .limit(NAMED_IN_FAILURE)
                .map(Trouble::cause)
                .collect(Collectors.joining(" ", "Not healthy: ", more > 0 ? " And " + more + " more." : ""));
    }
}
