package io.belfry.shell.commands;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A report on topics or consumers. */
abstract class BacklogReportCommand extends ReportCommand {
    /** Hides an endpoint's path and query, which often hold a token, and the opaque data (part of each record) from non-admins. */
    final Map<String, String> shown(Map<String, String> all) {
        Map<String, String> attributes = new TreeMap<>(all);
        // A session's registry lists only the commands that its user may run.
        if (session.getRegistry().getCommands().stream()
                .noneMatch(command ->
                        command.getScope().equals("belfry") && command.getName().equals("topic-create"))) {
            attributes.computeIfPresent(
                    TopicAttributes.PUSH_ENDPOINT, (key, url) -> url.replaceFirst("(?s)(://[^/?#]*)[/?#].+", "$1/..."));
            attributes.computeIfPresent(TopicAttributes.OPAQUE_DATA, (key, data) -> "...");
        }
        return attributes;
    }

    final String age(Duration oldest, long entries) {
        if (noFormat) {
            return Long.toString(oldest.toMillis());
        }
        return entries == 0 ? "-" : Text.age(oldest);
    }

    final void remarkOnUnavailable(List<TopicView> topics) {
        long count = topics.stream().filter(topic -> !topic.isAvailable()).count();
        if (count > 0) {
            remark("The figures of " + count + (count == 1 ? " topic" : " topics")
                    + " are not known, since a shard does not answer. See belfry:shards.");
        }
    }
}
