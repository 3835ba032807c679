package io.belfry.examples.sdn.console;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.Receipt;
import io.belfry.examples.sdn.LinkDown;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** The publisher. */
@Service
@Command(scope = "sdn", name = "fail", description = "Reports failed links, and waits for their receipts.")
public final class FailCommand implements Action {
    private static final Pattern RANGE = Pattern.compile("([0-9]{1,4})(?:-([0-9]{1,4}))?");
    private static final List<String> NETWORK = Stream.concat(
                    Stream.of("core-1", "core-2"), IntStream.rangeClosed(1, 22).mapToObj("edge-%02d"::formatted))
            .toList();

    @Reference
    private NotificationProviderService broker;

    @Option(name = "--ports", description = "A port, or a range such as 1-48")
    private String ports = "1";

    @Option(name = "--priority", description = "high, normal or low")
    private String priority = "normal";

    @Option(name = "--at-least-once", description = "Wait until the listeners have finished")
    private boolean atLeastOnce;

    @Argument(name = "switches", multiValued = true, description = "The switches; by default, all 24")
    private @Nullable List<String> switches;

    @Override
    public @Nullable Object execute() throws InterruptedException {
        MessageProperties properties = MessageProperties.builder()
                .priority(Words.parse(Priority.class, priority))
                .guarantee(atLeastOnce ? Guarantee.AT_LEAST_ONCE : Guarantee.AT_MOST_ONCE)
                .build();
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
        for (int port : portRange()) {
            for (String switchId : switches == null ? NETWORK : switches) {
                receipts.add(
                        broker.publish(new LinkDown(switchId, port), properties).toCompletableFuture());
            }
        }
        try {
            CompletableFuture.allOf(receipts.toArray(CompletableFuture<?>[]::new))
                    .get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        long delivered =
                receipts.stream().filter(receipt -> receipt.join().delivered()).count();
        System.out.println(delivered + " of " + receipts.size() + (atLeastOnce ? " confirmed" : " sent"));
        return null;
    }

    private int[] portRange() {
        Matcher range = RANGE.matcher(ports);
        if (range.matches()) {
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first <= last) {
                return IntStream.rangeClosed(first, last).toArray();
            }
        }
        throw new IllegalArgumentException(
                "--ports takes a port up to 9999 or a range such as 1-48, not \"" + ports + "\".");
    }
}
