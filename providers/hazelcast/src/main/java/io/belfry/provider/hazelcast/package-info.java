/**
 * The provider on embedded Hazelcast, which keeps the member list, detects failures and carries the frames. It uses
 * Hazelcast's operation service, which is not public API, so an upgrade of Hazelcast needs this module's tests.
 */
@NullMarked
package io.belfry.provider.hazelcast;

import org.jspecify.annotations.NullMarked;
