package io.belfry.api.queue;

import io.belfry.api.AsyncListener;
import io.belfry.api.Registration;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The options of a consumer that Belfry runs. For one thread.
 *
 * <p>Entries of one key are handled one after the other, in order. The consumer leases only what it can soon start on, keeps each lease alive while the handler works, and deletes the entry
 * when the handler has succeeded. An entry whose handler fails, or that does not fit its record, comes again after a pause that
 * doubles from a second to a minute, until it succeeds or goes to the dead-letter topic. So a handler can see an entry twice. The
 * consumer waits for a leader and for its topic, and ends with its registration or its bundle.
 *
 * @param <T> what the handler gets
 */
@ProviderType
public interface ConsumerBuilder<T> {
    /**
     * Sets how many entries are handled at once on this member, from 1 to 1,000. The default is 1.
     *
     * @throws IllegalArgumentException if it is out of range
     */
    ConsumerBuilder<T> concurrency(int entries);

    /**
     * Starts with a handler that may block, and is called on as many of Belfry's threads at once as the concurrency allows.
     *
     * @throws IllegalStateException if the topics have stopped, or this member has as many consumers as it may
     */
    Registration to(Consumer<? super T> handler);

    /** Like {@link #to}, for a handler that has succeeded when its stage completes. */
    Registration toAsync(AsyncListener<? super T> handler);
}
