package io.belfry.push;

import io.belfry.push.endpoint.EndpointConnector;
import io.belfry.push.endpoint.PushDestination;
import io.belfry.spi.push.EndpointBusyException;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pusher's link, under a time limit. One thread at a time sends and closes; any may cut. */
final class TimedLink {
    private static final Logger LOG = LoggerFactory.getLogger(TimedLink.class);
    private static final Duration FAREWELL = Duration.ofSeconds(1);

    private final PushDestination destination;
    private final EndpointConnector connector;
    private @Nullable Link link;

    private @Nullable Thread caller;
    private long deadline;
    private boolean cut;
    private boolean late;

    TimedLink(PushDestination destination) {
        this.destination = destination;
        this.connector = new EndpointConnector(destination);
    }

    PushDestination destination() {
        return destination;
    }

    boolean refused() {
        return connector.refused();
    }

    /** Returns how many of the leading records the endpoint confirmed. */
    int send(List<? extends PushRecord> records, Duration limit) throws IOException {
        enter(limit);
        try {
            if (isCut()) {
                throw new IOException("The link is closed.");
            }
            if (link == null) {
                link = destination.pusher().open(connector);
            }
            int confirmed = link.send(List.copyOf(records));
            if (confirmed < 1 || confirmed > records.size()) {
                throw new IOException("The pusher confirmed " + confirmed + " of " + records.size() + " records.");
            }
            return confirmed;
        } catch (EndpointBusyException e) {
            // A busy exception with a cause means a broken connection, and the time limit may be what broke it.
            String why = e.getCause() == null ? destination.secrets().describe(e) : describe(e, limit);
            throw new EndpointBusyException(why, e.retryAfter());
        } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
            throw new IOException(describe(e, limit));
        } finally {
            leave();
        }
    }

    void close() {
        enter(FAREWELL);
        try {
            if (link != null) {
                link.close();
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            LOG.debug(
                    "A link to {} did not close cleanly: {}",
                    destination,
                    destination.secrets().describe(e));
        } finally {
            leave();
            cut();
        }
    }

    /** Closes the sockets and interrupts any call in progress. The link cannot be used again. */
    synchronized void cut() {
        cut = true;
        connector.hangUp();
        if (caller != null) {
            caller.interrupt();
        }
    }

    synchronized void cutIfLate(long now) {
        if (caller != null && now - deadline >= 0) {
            late = true;
            cut();
        }
    }

    synchronized boolean isCut() {
        return cut;
    }

    private String describe(Throwable failure, Duration limit) {
        return isLate()
                ? destination.server() + " did not answer within " + limit.toMillis() + " ms."
                : destination.secrets().describe(failure);
    }

    private synchronized boolean isLate() {
        return late;
    }

    private synchronized void enter(Duration limit) {
        caller = Thread.currentThread();
        deadline = System.nanoTime() + limit.toNanos();
    }

    /** Ends a call and clears the interrupt, which would otherwise close the topics' files at this thread's next read. */
    private synchronized void leave() {
        caller = null;
        Thread.interrupted();
    }
}
