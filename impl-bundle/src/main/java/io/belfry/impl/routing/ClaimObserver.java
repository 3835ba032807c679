package io.belfry.impl.routing;

/** Follows the keys that one instance on this member wins and loses. It is called under a lock, and must not block. */
public interface ClaimObserver {
    void won(String key, long stamp, long change);

    void lost(String key, long change);
}
