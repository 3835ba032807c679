package io.belfry.shell.commands;

import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketView;
import io.belfry.model.internal.Text;
import io.belfry.shell.output.TextTable;
import io.belfry.shell.queue.ConsoleQueues;
import io.belfry.shell.queue.QueueJson;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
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
    @Reference
    ConsoleQueues queues;

    @Override
    void run() throws InterruptedException, ExecutionException {
        List<BucketView> buckets =
                queues.buckets().buckets().toCompletableFuture().get();
        if (json) {
            System.out.println(Text.json(buckets.stream().map(QueueJson::of).toList()));
            return;
        }
        TextTable table = table().text("Bucket", "Store", "Path", "Binding", "Topic", "Events", "Filter");
        for (BucketView bucket : buckets) {
            String store = bucket.store().word();
            String path = bucket.path().toString();
            if (bucket.bindings().isEmpty()) {
                table.row(List.of(bucket.name(), store, path, "-", "-", "-", "-"));
            }
            for (BucketBinding binding : bucket.bindings()) {
                String events = binding.events().isEmpty() ? "all" : String.join(" ", binding.events());
                table.row(List.of(bucket.name(), store, path, binding.id(), binding.topic(), events, filter(binding)));
            }
        }
        table.print(System.out);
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
