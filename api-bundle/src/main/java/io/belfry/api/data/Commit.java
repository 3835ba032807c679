package io.belfry.api.data;

import org.osgi.annotation.versioning.ProviderType;

/** A transaction that a majority of the voters has on disk. Immutable. */
@ProviderType
public interface Commit {
    /** Its number. Each commit has the next, whichever store it writes to. */
    long revision();
}
