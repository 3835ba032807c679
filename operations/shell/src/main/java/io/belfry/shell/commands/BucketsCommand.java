package io.belfry.shell.commands;

import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketView;
import io.belfry.shell.queue.QueueJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Shows the buckets. */
@Service
@Command(
        scope = "belfry",
        name = "buckets",
        description = "Lists the buckets that have been named or bound, with a row for each binding.",
        detailedDescription = """
                Examples:
                  belfry:buckets
                  belfry:buckets --json""")
public final class BucketsCommand extends ReportCommand {
    private record Row(BucketView bucket, Optional<BucketBinding> binding) {}

    @Override
    void run() throws InterruptedException {
        List<BucketView> buckets = answerOf(queues.buckets().buckets());
        List<Row> rows = new ArrayList<>();
        for (BucketView bucket : buckets) {
            if (bucket.bindings().isEmpty()) {
                rows.add(new Row(bucket, Optional.empty()));
            }
            bucket.bindings().forEach(binding -> rows.add(new Row(bucket, Optional.of(binding))));
        }
        var table = table(rows)
                .text("Bucket", row -> row.bucket().name())
                .text("Store", row -> row.bucket().store().word())
                .text("Path", row -> row.bucket().path())
                .text("Binding", row -> row.binding().map(BucketBinding::id))
                .text("Topic", row -> row.binding().map(BucketBinding::topic))
                .text("Events", row -> row.binding().map(each -> each.events().isEmpty() ? "all" : each.events()))
                .text("Filter", row -> row.binding().map(BucketsCommand::filter));
        printWhole(table, () -> buckets.stream().map(QueueJson::of).toList());
    }

    private static String filter(BucketBinding binding) {
        List<String> rules = new ArrayList<>();
        binding.prefix().ifPresent(text -> rules.add("prefix " + text));
        binding.suffix().ifPresent(text -> rules.add("suffix " + text));
        binding.regex().ifPresent(text -> rules.add("regex " + text));
        binding.attributes().forEach((key, value) -> rules.add("attribute " + key + "=" + value));
        binding.tags().forEach((key, value) -> rules.add("tag " + key + "=" + value));
        return rules.isEmpty() ? "-" : String.join(", ", rules);
    }
}
