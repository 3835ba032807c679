package io.belfry.itests.manual;

import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;

/** The reader's own code, which the manual's samples take for granted. */
public abstract class SampleContext {
    /** The manual's event. */
    public record LinkDown(String switchId, int port) implements Notification {}

    /** An event with a key to hash. */
    public record Alarm(String device) implements Notification {}

    /** An event with a key to claim. */
    public record FlowRequest(String switchId) implements Notification {}

    /** An event that is only worth its newest value. */
    public record PortStatus(String port) implements Notification {}

    /** An entry of a topic. */
    public record Ticket(String device, String fault) {}

    protected Map<String, Object> known;
    protected long token;
    protected NotificationProviderService broker;
    protected DataBroker data;
    protected TopicService topics;
    protected BucketService buckets;
    protected Logger log;

    protected abstract void reroute(LinkDown link);

    protected abstract void plan(DataChangeEvent change);

    protected abstract void open(Ticket ticket);

    protected abstract ProxySession openLoft(ClusterPlan plan, ProxyListener listener);

    protected abstract CompletionStage<?> record(Alarm alarm);

    protected abstract void write(FlowRequest request);

    protected abstract void show(PortStatus status);
}
