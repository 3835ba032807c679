package io.belfry.impl.internal;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The leases of exclusive groups, which storage keeps. A lease ends by itself only once it has not been renewed for
 * longer than its term, counted from the call that last acquired or renewed it. Safe for any thread.
 */
@ProviderType
public interface LeaseStore {
    /** Whether nobody holds a lease, as far as this member's replica knows. */
    boolean isFree(UUID name);

    /** Completes with the lease's fencing token, or with 0 if another holds it. Each attempt has a new holder. */
    CompletionStage<Long> acquire(UUID name, UUID holder, Duration term);

    /** Completes with whether the lease was still there. */
    CompletionStage<Boolean> renew(long token);

    void end(long token);
}
