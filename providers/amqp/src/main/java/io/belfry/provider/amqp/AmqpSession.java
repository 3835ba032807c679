package io.belfry.provider.amqp;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a {@link BrokerSession} open: one thread connects, announces this member, and starts over when anything breaks. */
final class AmqpSession implements ProxySession {
    static final int MAX_FRAME_BYTES = 128 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(AmqpSession.class);
    private static final int TICK_MILLIS = 500;
    private static final int RETRY_MILLIS = 1_000;
    private static final int RETRY_AFTER_REFUSAL_MILLIS = 5_000;

    /** How long a node that was refused its name holds back, so that the owner is first after a broker's restart. */
    private static final int GIVE_WAY_MILLIS = 3_000;

    private final BrokerEndpoint broker;
    private final ClusterPlan plan;
    private final ProxyListener listener;
    private final Presence presence;
    private final Thread keeper;
    private final CountDownLatch closed = new CountDownLatch(1);

    private volatile @Nullable BrokerSession line;

    // Only the keeper uses these.
    private List<String> problems = List.of();
    private boolean givesWay;
    private boolean wasServing;

    private AmqpSession(BrokerEndpoint broker, ClusterPlan plan, ProxyListener listener) {
        this.broker = broker;
        this.plan = plan;
        this.listener = listener;
        this.presence = new Presence(listener);
        this.keeper =
                new Thread(this::keepConnected, "belfry-amqp-" + plan.self().name());
    }

    static AmqpSession open(BrokerEndpoint broker, ClusterPlan plan, ProxyListener listener) {
        AmqpSession session = new AmqpSession(broker, plan, listener);
        session.keeper.setDaemon(true);
        session.keeper.start();
        return session;
    }

    @Override
    public int maxFrameBytes() {
        return MAX_FRAME_BYTES;
    }

    @Override
    public void send(String member, byte[] frame) {
        BrokerSession current = line;
        if (current != null && frame.length <= MAX_FRAME_BYTES && presence.isReachable(member)) {
            current.send(member, frame);
        }
    }

    @Override
    public void update(ClusterPlan next) {
        // Members find each other by their announcements, whoever is listed.
    }

    @Override
    public void close() {
        closed.countDown();
        BrokerSession current = line;
        if (current != null) {
            // From here, since the keeper may be waiting for a broker that does not answer.
            current.close();
        }
        try {
            keeper.join(3_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepConnected() {
        int retryMillis = 0;
        while (staysOpenFor(retryMillis)) {
            BrokerSession current = new BrokerSession(plan, presence, listener);
            line = current;
            try {
                serve(current);
            } catch (IOException | TimeoutException | RuntimeException e) {
                LOG.debug("The line to {} failed.", broker, e);
                FailureDescriber diagnosis =
                        FailureDescriber.of(e, broker, plan.self().name());
                if (wasServing && diagnosis.passing()) {
                    // As after a pause of this process. It needs an operator only if the next attempt fails too.
                    LOG.info("The connection to {} was lost, and is made again.", broker);
                } else {
                    report(List.of(diagnosis.sentence()));
                }
                wasServing = false;
                givesWay |= diagnosis.nameTaken();
                retryMillis = diagnosis.passing() ? RETRY_MILLIS : RETRY_AFTER_REFUSAL_MILLIS;
            } finally {
                current.close();
                presence.clear();
            }
        }
    }

    private void serve(BrokerSession current) throws IOException, TimeoutException {
        // A concurrent close() may not have seen this BrokerSession.
        if (!staysOpenFor(0)) {
            return;
        }
        current.open(broker, () -> staysOpenFor(givesWay ? GIVE_WAY_MILLIS : 0));
        givesWay = false;
        current.announce();
        // A problem is withdrawn only after a tick, since a broker can still refuse the first announcement.
        while (staysOpenFor(TICK_MILLIS)) {
            current.check();
            report(current.isBlocked() ? List.of(blockedSentence()) : List.of());
            wasServing = true;
            presence.tick();
            current.announce();
        }
    }

    private String blockedSentence() {
        return "The AMQP broker " + broker + " blocks publishers. Give it more memory or disk space.";
    }

    private void report(List<String> now) {
        if (!now.equals(problems) && staysOpenFor(0)) {
            problems = now;
            listener.onProblems(now);
        }
    }

    private boolean staysOpenFor(long millis) {
        try {
            return !closed.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
