package io.belfry.shell.commands;

import io.belfry.api.ListenerRegistration;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Claims keys. */
@Service
@Command(
        scope = "belfry",
        name = "claim",
        description = "Has a subscription under owner:/pointer get the events of these keys.",
        detailedDescription = """
                It returns once every reachable member knows. The latest claim of a key wins.

                Example:
                  id = (belfry:subscribe --out ports.jsonl --group ports --policy owner:/switchId port.status)
                  belfry:claim $id openflow:1 openflow:2""")
public final class ClaimCommand extends KeyClaimCommand {
    @Override
    void run() throws InterruptedException {
        change("claim", ListenerRegistration::claim);
    }
}
