package io.belfry.itests.probe.client;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.TopicService;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.JournalFile;
import io.belfry.testkit.internal.history.Phase;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.TestTopic;
import io.belfry.testkit.internal.workload.Ledger;
import io.belfry.testkit.internal.workload.Messages;
import io.belfry.testkit.internal.workload.OwnerClient;
import io.belfry.testkit.internal.workload.Registers;
import io.belfry.testkit.internal.workload.SignalClient;
import io.belfry.testkit.internal.workload.TopicReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** The fault tests' client, from its bundle's start to its stop. It leaves its registrations for the broker to close. */
@Component(
        service = {},
        configurationPid = "io.belfry.itests.client",
        configurationPolicy = ConfigurationPolicy.REQUIRE)
public final class Client {
    private final Journal journal;
    private final SignalClient signaller;
    private final ReplicaMonitor monitor;
    private final Registers registers;
    private final Messages messages;
    private final ActivityScheduler pace;
    private final boolean soak;

    /** Made by Declarative Services. */
    @Activate
    public Client(
            Map<String, Object> settings,
            @Reference NotificationProviderService broker,
            @Reference BrokerView view,
            @Reference DataBroker data,
            @Reference ShardAdmin shards,
            @Reference TopicService topics) {
        Path folder = Path.of(System.getProperty("karaf.base"), String.valueOf(settings.get("history")));
        int host = (int) number(settings, "host");
        soak = settings.containsKey("soak");
        Random random = new Random(number(settings, "seed") * 31 + host);
        journal = new JournalFile(folder, "node-" + host + "." + System.nanoTime() / 1_000_000, host);
        long uptime = TimeUnit.MILLISECONDS.toNanos(
                ManagementFactory.getRuntimeMXBean().getUptime());
        signaller = new SignalClient(broker, view, journal, random, System.nanoTime() - uptime);
        Signals signals = new Signals(signaller, new Random());
        Owners owners = new Owners(new OwnerClient(broker, view, journal, random, token -> {}), new Random());
        monitor = new ReplicaMonitor(view, shards, journal, number(settings, "epoch"));
        registers = new Registers(data, journal, random);
        messages = new Messages(topics, broker, journal, monitor::isReady);
        TopicReader consumer = new TopicReader(topics, journal, random);

        pace = new ActivityScheduler(folder, journal, random, (int) number(settings, "slowness"));
        pace.always(monitor::look);
        pace.always(owners::look);
        pace.always(messages::inspectOnce);
        pace.onItsOwnThread(250, signals::publish);
        pace.every(Phase.WORK, 6000, signals::replaceOne);
        pace.onItsOwnThread(200, owners::work);
        pace.every(Phase.WORK, 700, registers::commit);
        pace.every(Phase.WORK, 1200, registers::read);
        pace.every(Phase.WORK, 1000, () -> messages.send(TestTopic.JOBS));
        pace.every(Phase.WORK, 1500, () -> messages.send(TestTopic.HOOKS));
        pace.every(Phase.WORK, 2000, messages::raiseAlarm);
        pace.every(Phase.WORK, 2000, messages::store);
        pace.every(Phase.WORK, 700, consumer::work);
        pace.every(Phase.WORK, 1000, new Ledger(topics, broker, journal, new Random(), (int)
                number(settings, "partitions"))::work);
        pace.every(Phase.WORK, 2000, () -> messages.send(TestTopic.LETTERS));
        pace.every(Phase.WORK, 1500, messages::spoil);
        pace.every(Phase.CALM, 100, signaller::publish);
        pace.every(Phase.DRAIN, 300, consumer::drain);
        pace.every(Phase.DRAIN, 500, messages::noteTotals);
        if (soak) {
            pace.every(Phase.WORK, 3000, new NameChurn(broker, data, topics, host)::comeAndGo);
        }
        pace.atRest(this::survey);
        pace.start();
    }

    @Deactivate
    void stop() throws InterruptedException {
        journal.note(new RunFact.Stopping());
        pace.stop();
    }

    /** It waits for this node's replicas, so that the next fault does not find one still catching up. */
    private CompletionStage<?> survey() {
        if (!monitor.isReady()) {
            return CompletableFuture.completedFuture(0);
        }
        long since = System.nanoTime();
        if (soak) {
            journal.note(ResourceGauge.weigh());
        }
        return messages.spoil()
                .thenCompose(spoiled -> messages.noteTotals())
                .thenRun(registers::noteReplica)
                .thenCompose(done -> CompletableFuture.allOf(
                        messages.inspect().toCompletableFuture(),
                        signaller.survey().toCompletableFuture()))
                .thenRun(() -> journal.note(new RunFact.Surveyed(since)));
    }

    private static long number(Map<String, Object> settings, String key) {
        return Long.parseLong(String.valueOf(settings.get(key)));
    }
}
