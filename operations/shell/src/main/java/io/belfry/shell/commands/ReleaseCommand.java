package io.belfry.shell.commands;

import io.belfry.api.ListenerRegistration;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Releases keys. */
@Service
@Command(
        scope = "belfry",
        name = "release",
        description = "Gives up claims of a subscription under owner:/pointer.",
        detailedDescription = """
                It returns once every reachable member knows. At-least-once events of these keys then wait for the next claim.

                Example:
                  id = (belfry:subscribe --out ports.jsonl --group ports --policy owner:/switchId port.status)
                  belfry:release $id openflow:1 openflow:2""")
public final class ReleaseCommand extends KeyClaimCommand {
    @Override
    void run() throws InterruptedException {
        change("release", ListenerRegistration::release);
    }
}
